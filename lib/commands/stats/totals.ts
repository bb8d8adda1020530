import type { Entry } from "../../report/records/entry.ts";
import { iso } from "./calendar.ts";
import { endOf, type Result } from "./issue.ts";
import { type Rate, rate, rounded, sum } from "./measures.ts";

/** The sum of some records, and what became of the issues that they touch. */
export interface Totals {
  from: string | null;
  to: string | null;
  runs: number;
  /** The sum of the costs that were reported. Null when there were runs and none reported one. */
  costUsd: number | null;
  runsWithoutCost: number;
  timeMs: number;
  tokens: number;
  issues: number;
  pullRequests: number;
  merged: number;
  parked: number;
  /** Out of the issues that have an outcome. Out of none while some are open and no pull request has ended. */
  mergeRate: Rate;
  greenFirstAttempt: Rate;
}

export function totalsOf(entries: readonly Entry[], results: readonly Result[]): Totals {
  const runs = entries.filter(({ isRun }) => isRun);
  const known = (field: "cost" | "duration" | "tokens"): number[] =>
    runs.map((run) => run[field]).filter((amount) => amount >= 0);
  const ended = (as: string): number => results.filter(({ outcome }) => outcome === as).length;
  const costs = known("cost");
  const attempted = results.filter(({ green }) => green !== undefined);
  const pullRequests = runs.filter(({ outcome }) => outcome === "opened_pr").length;
  // Parks alone say nothing of how the pull requests that are still open will fare, a parked issue's draft among them.
  const isTooEarly = ended("open") + pullRequests > 0 && ended("merged") + ended("closed_unmerged") === 0;
  const isEmpty = entries.length === 0;
  return {
    from: isEmpty ? null : iso(entries.reduce((first, { time }) => Math.min(first, time), Infinity)),
    to: isEmpty ? null : iso(entries.reduce((last, entry) => Math.max(last, endOf(entry)), -Infinity)),
    runs: runs.length,
    costUsd: runs.length > 0 && costs.length === 0 ? null : rounded(sum(costs)),
    runsWithoutCost: runs.length - costs.length,
    timeMs: sum(known("duration")),
    tokens: sum(known("tokens")),
    issues: results.length,
    pullRequests,
    merged: ended("merged"),
    parked: ended("needs_human"),
    mergeRate: rate(ended("merged"), isTooEarly ? 0 : results.length - ended("open")),
    greenFirstAttempt: rate(attempted.filter(({ green }) => green).length, attempted.length),
  };
}
