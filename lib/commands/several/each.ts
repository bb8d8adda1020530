import { Stop } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import type { Invocation } from "../../config/args.ts";
import type { Failure } from "../../report/several.ts";
import { describe } from "../entry.ts";

/** What ends a verb in one checkout ends it there alone. */
export function failureOf({ flags }: Invocation, error: unknown): Failure {
  return { dir: flags.dir!, error: describe(error), exitCode: error instanceof Stop ? error.exitCode : 1 };
}

/** Does the work in all checkouts at once. Both lists keep their order. */
export async function inEach<T>(
  invocations: readonly Invocation[],
  work: (invocation: Invocation) => Promise<T>,
): Promise<{ results: T[]; failed: Failure[] }> {
  const settled = await Promise.allSettled(invocations.map(work));
  interrupted.throwIfAborted();
  return {
    results: settled.flatMap((each) => each.status === "fulfilled" ? [each.value] : []),
    failed: settled.flatMap((each, at) => each.status === "rejected" ? failureOf(invocations[at]!, each.reason) : []),
  };
}

export function exitCodeOf(failed: readonly Failure[]): number {
  return Math.max(0, ...failed.map(({ exitCode }) => exitCode));
}
