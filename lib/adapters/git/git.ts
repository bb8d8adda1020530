import { fatal } from "../../base/stop.ts";
import { type Command, type Output, run } from "../../base/system/process.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines } from "../../base/text/tail.ts";

export type GitConfig = readonly (readonly [key: string, value: string])[];

export interface GitOptions extends Partial<Pick<Command, "stdin" | "limit" | "signal" | "env">> {
  config?: GitConfig;
}

export const GIT_LIMIT = 20 * 60_000;

/** No hook or monitor of the project runs, and no clean-up removes objects that a workspace borrows. */
const INERT: GitConfig = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", "false"],
  ["core.quotePath", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
  ["color.ui", "false"],
  ["log.showSignature", "false"],
];

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  GIT_EDITOR: "true",
  LC_ALL: "C",
};

/** Settings for one git process. They go after any that the environment already holds, and never into a file. */
export function gitEnv(config: GitConfig = [], inherited = 0): Record<string, string> {
  const all = [...INERT, ...config];
  const pairs = all.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${inherited + index}`, key],
    [`GIT_CONFIG_VALUE_${inherited + index}`, value],
  ]);
  return { ...NO_PROMPTS, ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(inherited + all.length) };
}

export function gitCommand(cwd: string, args: readonly string[], { config, env, ...rest }: GitOptions = {}): Command {
  const inherited = Number(Deno.env.get("GIT_CONFIG_COUNT")) || 0;
  return { argv: ["git", ...args], cwd, env: { ...gitEnv(config, inherited), ...env }, limit: GIT_LIMIT, ...rest };
}

/** Unconfined git, for the main checkout alone. The caller judges the exit code. */
export function tryGit(cwd: string, args: readonly string[], options?: GitOptions): Promise<Output> {
  return run(gitCommand(cwd, args, options));
}

/** The output, less its last newline, of a git command that has to succeed. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const output = await tryGit(cwd, args, options);
  if (output.code !== 0) throw fatal(`git ${args[0]} failed in ${cwd}: ${complaintOf(output)}`);
  return output.stdout.replace(/\n$/, "");
}

/** It would crowd out the cause. */
const ADVICE =
  /^(?:hint:.*|Please make sure you have the correct access rights|and the repository exists\.|)(?:\n|$)/gm;

export function complaintOf({ stderr, timedOut }: Pick<Output, "stderr" | "timedOut">): string {
  return timedOut ? "it ran into its time limit" : oneLine(lastLines(stderr.replace(ADVICE, ""), 4));
}

/** Reads the output of `git config --null --list`. The last value of a key wins. */
export function parseGitConfig(listing: string): Map<string, string> {
  return new Map(
    listing.split("\0").filter(Boolean).map((entry) => {
      const [key, ...value] = entry.split("\n");
      return [key!, value.length > 0 ? value.join("\n") : "true"];
    }),
  );
}
