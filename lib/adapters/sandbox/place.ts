import { join } from "node:path";
import type { Place } from "../../core/place.ts";

/** The file for `--setting-sources "" --settings FILE`. It is written when a model's command is enclosed. */
export function claudeSettingsFile(place: Place): string {
  return join(place.aside, "claude", "settings.json");
}
