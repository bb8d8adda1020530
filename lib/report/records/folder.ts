import { expandHome } from "../../base/system/folders.ts";
import { sameName } from "../../base/text/words.ts";

/** The folder that the `metrics` setting names, or undefined when records are off. */
export function recordsFolder(setting: string): string | undefined {
  return setting === "" || sameName(setting, "off") ? undefined : expandHome(setting);
}
