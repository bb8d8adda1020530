import { inheritedChoices } from "../../adapters/sandbox/claude_config.ts";
import type { Commands } from "../../core/project/commands.ts";
import type { Defaults } from "../../core/batch/terms.ts";

/** What holds for an issue whose own text says nothing. */
export function defaultsOf({ verify }: Commands): Defaults {
  return { gate: verify, inherited: inheritedChoices() };
}
