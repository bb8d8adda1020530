import { type Files, inferCommands } from "./infer.ts";
import type { Resolved } from "../../config/settings.ts";

export interface Commands {
  setup?: string;
  /** The gate. */
  verify?: string;
  /** Where each came from. */
  origins: { setup?: string; verify?: string };
}

/** Setup and the gate: as set, or else as inferred. An empty setting means none. */
export function commandsOf({ settings, sources }: Resolved, files: Files): Commands {
  const inferred = inferCommands(files);
  const origin = (name: "setup" | "verify"): string | undefined =>
    sources[name] ?? (inferred?.[name] && `inferred from ${inferred.from}`);
  return {
    setup: (settings.setup ?? inferred?.setup) || undefined,
    verify: (settings.verify ?? inferred?.verify) || undefined,
    origins: { setup: origin("setup"), verify: origin("verify") },
  };
}
