import { inheritedChoices } from "../confine/claude_config.ts";
import type { Commands } from "../shift/commands.ts";
import type { Defaults } from "./terms.ts";

/** What holds for an issue whose own text says nothing. */
export function defaultsOf({ verify }: Commands): Defaults {
  return { gate: verify, inherited: inheritedChoices() };
}
