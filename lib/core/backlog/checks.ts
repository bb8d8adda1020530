import { byTime } from "../../base/text/words.ts";
import type { Check } from "./snapshot.ts";

/** Only `passing` is green. */
export type Checks =
  /** With `none` the repository has no CI, and with `not_run` it has. */
  | { kind: "passing" | "unregistered" | "none" | "not_run" | "unknown" }
  | { kind: "failing" | "pending" | "needs_human"; which: Check[] }
  /** The base requires these, and they have not begun. */
  | { kind: "unreported"; names: string[] };

/** How long after a push a commit without checks may still get some. */
export const REGISTRATION = 90_000;

const STATES = {
  pending: ["QUEUED", "IN_PROGRESS", "PENDING", "REQUESTED", "EXPECTED"],
  failing: ["FAILURE", "TIMED_OUT", "STARTUP_FAILURE", "ERROR"],
  needs_human: ["CANCELLED", "ACTION_REQUIRED", "WAITING"],
};
const HARMLESS = ["SUCCESS", "NEUTRAL", "SKIPPED", "STALE"];

/** Running suites finish before a repair starts, and a check that waits for approval hides no failure. */
export function classifyChecks(checks: readonly Check[] | undefined, sincePush: number): Checks {
  if (!checks) return { kind: "unknown" };
  const latest = latestRuns(checks);
  for (const kind of ["pending", "failing", "needs_human"] as const) {
    const which = latest.filter(({ state }) => STATES[kind].includes(state));
    if (which.length > 0) return { kind, which };
  }
  if (latest.some(({ state }) => !HARMLESS.includes(state))) return { kind: "unknown" };
  if (latest.some(({ state }) => state === "SUCCESS")) return { kind: "passing" };
  return { kind: sincePush < REGISTRATION ? "unregistered" : "none" };
}

/** Of each check that was run again, only the last run. */
function latestRuns(checks: readonly Check[]): Check[] {
  // A rerun that is still queued has not started, and is the latest of all.
  const started = ({ startedAt, state }: Check): string => startedAt || (STATES.pending.includes(state) ? "9999" : "");
  const byStart = checks.toSorted((a, b) => byTime(started(a), started(b)) || (a.id ?? 0) - (b.id ?? 0));
  return [...new Map(byStart.map((check) => [check.key, check])).values()];
}

export function describeChecks(checks: Checks): string {
  const names = "which" in checks ? checks.which.map(({ name }) => name) : "names" in checks ? checks.names : [];
  return {
    passing: "checks pass",
    failing: "checks fail",
    pending: "checks are running",
    unregistered: "no checks yet",
    none: "no checks are configured",
    not_run: "CI did not run",
    unreported: "required checks have not reported",
    needs_human: "checks wait for a human",
    unknown: "checks are unknown",
  }[checks.kind] + (names.length > 0 ? `: ${names.slice(0, 3).join(", ")}` : "");
}
