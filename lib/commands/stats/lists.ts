/** The two lists that a report may have: a row for each key of `--by`, and a row for each run. */
import type { Entry } from "../../report/records/entry.ts";
import { byTime } from "../../base/text/words.ts";
import { iso } from "./calendar.ts";
import { type IssueRecords, outcomeOf, type Result, resultsBy } from "./issue.ts";
import { type Totals, totalsOf } from "./totals.ts";

/** A list holds the latest rows, and counts the rest. */
export const MAX_ROWS = 10_000;

export type Key = "issue" | "model" | "tag" | "shift" | "reason";

export interface List<Row> {
  rows: Row[];
  omitted: number;
}

export interface Group extends Totals {
  /** Empty for the records that have none. */
  key: string;
  /** Only for an issue. */
  outcome?: string;
}

export interface Run extends Pick<Entry, "repo" | "shift" | "tag" | "model" | "reason" | "outcome" | "gate"> {
  started: string;
  issue: number | null;
  pr: number | null;
  costUsd: number | null;
  timeMs: number | null;
  tokens: number | null;
}

export function groupsBy(by: Key, issues: readonly IssueRecords[]): List<Group> {
  const parts = Map.groupBy(issues.flatMap((issue) => partsOf(issue, by)), ({ key }) => key);
  const groups = [...parts].map(([key, own]): Group => {
    const results = own.flatMap(({ result }) => result ?? []);
    const totals = totalsOf(own.flatMap(({ entries }) => entries), results);
    return { key, outcome: by === "issue" ? results[0]?.outcome : undefined, ...totals };
  });
  const list = latest(groups.sort((a, b) => byTime(a.to!, b.to!)));
  if (by === "issue" || by === "shift") list.rows.sort((a, b) => byTime(a.from!, b.from!));
  else list.rows.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
  return list;
}

/** What each row counts of one issue. Only runs have a model, or a reason to have run. */
function partsOf(records: IssueRecords, by: Key): { key: string; entries: Entry[]; result?: Result }[] {
  const { issue, selected, history, result } = records;
  const keyed = by === "model" || by === "reason" ? selected.filter(({ isRun }) => isRun) : selected;
  const keyOf = (entry: Entry): string => by !== "issue" ? entry[by] : issue > 0 ? `${entry.repo}#${issue}` : "";
  const ownWork = by === "tag" || by === "model" ? resultsBy(history, by) : undefined;
  return [...Map.groupBy(keyed, keyOf)].map(([key, entries]) => {
    if (issue === 0) return { key, entries };
    // A shift's row tells what that shift saw, whatever came later. A tag that made no run counts no result.
    if (by === "shift") return { key, entries, result: { ...result, outcome: outcomeOf(entries) } };
    return { key, entries, result: ownWork ? ownWork.get(key) : result };
  });
}

export function runsIn(entries: readonly Entry[]): List<Run> {
  return latest(entries.filter(({ isRun }) => isRun).map(runOf));
}

function runOf(
  { time, repo, issue, pr, shift, tag, model, reason, outcome, gate, cost, duration, tokens }: Entry,
): Run {
  const known = (amount: number): number | null => Number.isNaN(amount) ? null : amount;
  // deno-fmt-ignore
  return {
    started: iso(time), repo, issue: issue || null, pr: pr || null, shift, tag, model, reason, outcome, gate,
    costUsd: known(cost), timeMs: known(duration), tokens: known(tokens),
  };
}

function latest<Row>(oldestFirst: readonly Row[]): List<Row> {
  return { rows: oldestFirst.slice(-MAX_ROWS), omitted: Math.max(0, oldestFirst.length - MAX_ROWS) };
}
