// Deno's `detached` forks the whole process, which then copies each page that it writes. With hundreds of shifts, that is
// a twentieth of the suite's time. Linux has a program that starts a command in a session of its own without it.
import { statOf } from "../../lib/base/system/look.ts";

const SETSID = "/usr/bin/setsid";
const hasSetsid = statOf(SETSID) !== undefined;

/** The arguments of a `Deno.Command` that does what a detached one would. A missing program exits with 127. */
export function inOwnSession(program: string, options: Deno.CommandOptions): [string, Deno.CommandOptions] {
  if (!hasSetsid) return [program, { ...options, detached: true }];
  return [SETSID, { ...options, args: [program, ...options.args ?? []], detached: false }];
}
