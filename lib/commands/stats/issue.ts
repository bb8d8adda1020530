/** What the records of one issue say about it. Each function takes them oldest first. */
import type { Entry } from "../../report/records/entry.ts";

export type Wait = "answer" | "merge" | "unpark";

interface FinishedWait {
  kind: Wait;
  duration: number;
  /** The entry that ended it. */
  until: Entry;
}

export interface Result {
  outcome: string;
  /** Whether the first attempt passed the gate. Undefined until there has been one. */
  green: boolean | undefined;
}

/** The records of one issue, or with issue 0, one run that belongs to none. */
export interface IssueRecords {
  issue: number;
  selected: Entry[];
  /** All of its entries up to the last selected one. */
  history: Entry[];
  result: Result;
}

const REPAIRS = ["remediate", "checks", "review"];
const PAUSES = ["usage_limit", "outage"];

/** The issues that have a selected entry. */
export function issuesIn(entries: readonly Entry[], isSelected: (entry: Entry) => boolean): IssueRecords[] {
  const byIssue = Map.groupBy(entries, (entry) => entry.issue > 0 ? `${entry.repo}#${entry.issue}` : entry);
  return [...byIssue.values()].filter((all) => all.some(isSelected)).map((all) => {
    const history = all.slice(0, all.findLastIndex(isSelected) + 1);
    const result = { outcome: outcomeOf(history), green: attemptsOf(history)[0]?.green };
    return { issue: all[0]!.issue, selected: history.filter(isSelected), history, result };
  });
}

/** The result of each tag's or model's own work: its first attempt, and the outcome that its latest run led to. */
export function resultsBy(entries: readonly Entry[], by: "tag" | "model"): Map<string, Result> {
  const results = new Map<string, Result>();
  let outcome = "open";
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index]!;
    // Of several outcomes with no run between them, the latest counts.
    const isOverruled = entries[index + 1]?.isRun === false;
    if (!entry.isRun && !isOverruled) outcome = entry.outcome;
    if (entry.isRun && !results.has(entry[by])) results.set(entry[by], { outcome, green: undefined });
  }
  for (const { last, green } of attemptsOf(entries)) results.get(last[by])!.green ??= green;
  return results;
}

/** The latest outcome, or `open`. A run after a park means that someone has unparked the issue. */
export function outcomeOf(entries: readonly Entry[]): string {
  const end = entries.findLast((entry) => !entry.isRun);
  const isFinal = end?.outcome === "merged" || end?.outcome === "closed_no_change";
  return end && (isFinal || end === entries.at(-1)) ? end.outcome : "open";
}

/** A pull request that is closed unmerged parks its issue too. */
export function isPark({ isRun, outcome }: Entry): boolean {
  return !isRun && (outcome === "needs_human" || outcome === "closed_unmerged");
}

/** Each attempt that has ended: its last run, and whether it passed the gate. */
function attemptsOf(entries: readonly Entry[]): { last: Entry; green: boolean }[] {
  const attempts = [];
  const lastChecksRepair = entries.findLastIndex(({ isRun, reason }) => isRun && reason === "checks");
  let isRepair = false;
  for (let index = 0; index < entries.length; index++) {
    const last = entries[index]!;
    const { isRun, reason, gate, outcome } = last;
    if (!isRun || reason === "proof") continue;
    if (reason !== "resume") isRepair = REPAIRS.includes(reason);
    if (isRepair) continue;
    if (gate === "passed" || gate === "failed") attempts.push({ last, green: gate === "passed" });
    // Where no gate ran, the pull request's checks are the judge.
    else if (outcome === "opened_pr") attempts.push({ last, green: lastChecksRepair < index });
    else if (outcome === "nothing" && !goesOn(last, entries[index + 1])) attempts.push({ last, green: false });
  }
  return attempts;
}

/** An attempt outlasts a pause, a break that is resumed, and a lost conversation that is started afresh. */
function goesOn({ status }: Entry, next: Entry | undefined): boolean {
  if (PAUSES.includes(status)) return true;
  return next?.isRun === true && (next.reason === "resume" || status === "lost");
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
      if (before && isPark(before)) note("unpark", entry.time - before.time, entry);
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
