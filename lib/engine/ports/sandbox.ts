import type { Command } from "../../base/system/process.ts";
import type { Place } from "../../core/place.ts";

export interface Extras {
  env?: Record<string, string>;
  /** Adds the model's key and Claude Code's home. */
  model?: boolean;
}

/** One folder, by its path on this machine and by its path for a command. */
export interface Temp {
  outside: string;
  inside: string;
}

export type Enclosed = Pick<Command, "argv" | "cwd" | "env" | "clearEnv">;

export interface Sandbox {
  confined: boolean;
  /** The command runs in the workspace, which has to exist. */
  enclose(place: Place, argv: string[], options?: Extras): Enclosed;
  /** The temp folder that lasts from one command to the next. Follow no link in it. */
  tempOf(place: Place): Temp;
  /** For the output of a failed command: the setting that opens what it missed. */
  hint(output: string): string | undefined;
}
