import { COMMANDS } from "./invocation.ts";

/** Claude Code runs these without a rule, so they are not what it refused. */
const HARMLESS = ["cd", "ls", "cat", "echo", "grep", "head", "tail", "wc", "sleep", "true"];

const QUOTED = /"[^"]*"|'[^']*'/g;
const SEPARATOR = /&&|[;|]/;
/** A command's first word, after any assignments such as `CI=1`. */
const PROGRAM = /^(?:\w+=\S* +){0,9}([\w./-]{1,60})(?:\s|$)/;

/**
 * The `--add-tools` entries that would have allowed a denied call. Only the programs' names are kept of a command: the
 * entries get posted, and the rest is the agent's text.
 */
export function grantsFor(toolName: string, command: string): string[] {
  const tool = /^[\w-]{1,80}/.exec(toolName)?.[0] ?? "unknown";
  const programs = tool === "Bash" ? programsIn(command) : [];
  if (programs.length === 0) return [tool];
  const suspects = programs.filter((program) => !HARMLESS.includes(program) && !COMMANDS.includes(program));
  const named = suspects.length > 0 ? suspects.slice(0, 3) : programs.slice(0, 1);
  return named.map((program) => `Bash(${program}:*)`);
}

function programsIn(command: string): string[] {
  const firstLine = command.trim().slice(0, 2_000).split("\n")[0]!;
  return firstLine.replace(QUOTED, "''").split(SEPARATOR).flatMap((part) => PROGRAM.exec(part.trim())?.[1] ?? []);
}
