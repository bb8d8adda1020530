import type { Entry } from "../../report/records/entry.ts";
import { iso } from "./calendar.ts";
import { endOf, type Result } from "./issue.ts";
import { type Rate, rate, rounded } from "./measures.ts";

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
  /** Out of the issues that have an outcome. */
  mergeRate: Rate;
  greenFirstAttempt: Rate;
}

export class Tally {
  first = Infinity;
  last = -Infinity;
  cost = 0;
  #runs = 0;
  #unpriced = 0;
  #time = 0;
  #tokens = 0;
  #issues = 0;
  #pulls = 0;
  #finished = 0;
  #merged = 0;
  #parked = 0;
  #attempted = 0;
  #green = 0;

  addEntry(entry: Entry): void {
    this.first = Math.min(this.first, entry.time);
    this.last = Math.max(this.last, endOf(entry));
    if (!entry.isRun) return;
    this.#runs++;
    if (Number.isNaN(entry.cost)) this.#unpriced++;
    if (entry.outcome === "opened_pr") this.#pulls++;
    this.cost += entry.cost || 0;
    this.#time += entry.duration || 0;
    this.#tokens += entry.tokens || 0;
  }

  addIssue({ outcome, green }: Result): void {
    this.#issues++;
    if (outcome !== "open") this.#finished++;
    if (outcome === "merged") this.#merged++;
    if (outcome === "needs_human") this.#parked++;
    if (green !== undefined) this.#attempted++;
    if (green) this.#green++;
  }

  totals(): Totals {
    const isEmpty = this.first === Infinity;
    return {
      from: isEmpty ? null : iso(this.first),
      to: isEmpty ? null : iso(this.last),
      runs: this.#runs,
      costUsd: this.#runs > 0 && this.#unpriced === this.#runs ? null : rounded(this.cost),
      runsWithoutCost: this.#unpriced,
      timeMs: this.#time,
      tokens: this.#tokens,
      issues: this.#issues,
      pullRequests: this.#pulls,
      merged: this.#merged,
      parked: this.#parked,
      mergeRate: rate(this.#merged, this.#finished),
      greenFirstAttempt: rate(this.#green, this.#attempted),
    };
  }
}
