/** What the records of one issue say about it. Each function takes them oldest first. */
import type { Entry } from "../records/entry.ts";

export type Wait = "answer" | "merge" | "unpark";

interface FinishedWait {
  kind: Wait;
  duration: number;
  /** The entry that ended it. */
  until: Entry;
}

const REPAIRS = ["remediate", "checks", "review"];

/** The latest outcome, or `open`. A run after a park means that someone has unparked the issue. */
export function outcomeOf(entries: readonly Entry[]): string {
  const end = entries.findLast((entry) => !entry.isRun);
  const isFinal = end?.outcome === "merged" || end?.outcome === "closed_no_change";
  return end && (isFinal || end === entries.at(-1)) ? end.outcome : "open";
}

/** Whether the first attempt passed the gate. Undefined until there has been one. */
export function greenAtOnce(runs: readonly Entry[]): boolean | undefined {
  for (let index = 0; index < runs.length; index++) {
    const { reason, gate, outcome } = runs[index]!;
    if (REPAIRS.includes(reason)) continue;
    if (gate === "passed" || gate === "failed") return gate === "passed";
    // Where no gate ran, the pull request's checks are the judge.
    if (outcome === "opened_pr") return !runs.some((run) => run.reason === "checks");
    // A question, a usage limit and a crash that is resumed do not end an attempt.
    if (outcome === "nothing" && runs[index + 1]?.reason !== "resume") return false;
  }
  return undefined;
}

/** Each finished wait for a human. */
export function waitsOf(entries: readonly Entry[]): FinishedWait[] {
  const waits: FinishedWait[] = [];
  const note = (kind: Wait, duration: number, until: Entry): void => {
    if (duration >= 0) waits.push({ kind, duration, until });
  };
  let before: Entry | undefined;
  let opened = NaN;
  let isMerged = false;
  for (const entry of entries) {
    if (entry.isRun) {
      isMerged = false;
      if (entry.outcome === "opened_pr") opened = endOf(entry);
      if (before?.outcome === "posted_questions") note("answer", entry.time - endOf(before), entry);
      if (before?.outcome === "needs_human") note("unpark", entry.time - before.time, entry);
    } else if (entry.outcome === "merged" && !isMerged) {
      isMerged = true;
      note("merge", entry.duration >= 0 ? entry.duration : entry.time - opened, entry);
    }
    before = entry;
  }
  return waits;
}

export function endOf({ isRun, time, duration }: Entry): number {
  return isRun && duration > 0 ? time + duration : time;
}
