/** Puts a person's terminal in front of a confined command. */
import { interrupted } from "../../base/system/interrupt.ts";
import { which } from "../../base/system/which.ts";
import { shellLine } from "../../base/text/shell.ts";
import type { Enclosed } from "../../engine/ports/sandbox.ts";

/**
 * A command that controls the operator's own terminal could type into it, and their shell would obey once it had ended. So
 * it gets another from `script`. Without that it controls none, and a shell has no job control.
 */
export function findPseudoTerminal(): string | undefined {
  return Deno.stdin.isTerminal() ? which("script") : undefined;
}

export async function atTerminal({ argv, env = {}, ...rest }: Enclosed, script?: string): Promise<number> {
  const withShell = ["/usr/bin/env", `SHELL=${env.SHELL ?? "/bin/sh"}`, ...argv];
  const scriptArgs = Deno.build.os === "darwin"
    ? ["-q", "/dev/null", ...withShell]
    : ["-qec", `exec ${shellLine(withShell)}`, "/dev/null"];
  const [program, ...args] = script ? [script, ...scriptArgs] : argv;
  // `script` starts its command with $SHELL, which must not read the operator's start-up files.
  const own = script ? { ...env, SHELL: "/bin/sh" } : env;
  return (await new Deno.Command(program!, { ...rest, args, env: own, signal: interrupted }).spawn().status).code;
}
