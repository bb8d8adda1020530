import { GRADES } from "../../core/grade.ts";
import type { Entry } from "../../report/records/entry.ts";
import type { Records, Skipped } from "../../report/records/read.ts";
import { iso, localDay } from "./calendar.ts";
import { isPark, type IssueRecords, issuesIn, type Wait, waitsOf } from "./issue.ts";
import { type Group, groupsBy, type Key, type List, type Run, runsIn } from "./lists.ts";
import { type Bin, histogram, rounded, type Spread, spread, sum } from "./measures.ts";
import { pinShift, type Selection, selects } from "./selection.ts";
import { type Totals, totalsOf } from "./totals.ts";

/** The one result behind the terminal's report, `--json` and the page. */
export interface Report {
  selection: { repo: string | null; since: string | null; shift: string | null };
  repos: string[];
  shifts: number;
  totals: Totals;
  /** Each issue counts with all its runs so far, even those from before the selection. */
  perIssue: Record<"costUsd" | "timeMs" | "tokens", Spread | null>;
  outcomes: { outcome: string; count: number }[];
  /** Issues by the latest grade of their pull request, the best first, and how many of those were merged. */
  grades: { grade: string; count: number; merged: number }[];
  parkReasons: { reason: string; count: number }[];
  waitingMs: Record<Wait, Spread | null>;
  spendByDay: { day: string; costUsd: number }[];
  costHistogram: Bin[];
  groups?: List<Group> & { by: Key };
  runs?: List<Run>;
  skipped: Skipped;
}

export function buildReport(records: Records, asked: Selection, lists: { by?: Key; runs?: boolean } = {}): Report {
  const oldestFirst = records.entries.toSorted((a, b) => a.time - b.time);
  const selection = pinShift(asked, oldestFirst);
  const { repo = null, since, shift = null } = selection;
  const isSelected = selects(selection);
  const entries = oldestFirst.filter(isSelected);
  const all = issuesIn(oldestFirst, isSelected);
  const issues = all.filter(({ issue }) => issue > 0);
  const results = issues.map(({ result }) => result);

  const worked = issues.map(({ history }) => history.filter(({ isRun }) => isRun)).filter(({ length }) => length > 0);
  const perIssue = (field: "cost" | "duration" | "tokens"): number[] =>
    worked.map((runs) => sum(runs.map((run) => run[field])));
  const costUsd = spread(perIssue("cost"));
  const waits = issues.flatMap(({ history }) => waitsOf(history)).filter(({ until }) => isSelected(until));
  const waited = (wait: Wait): Spread | null =>
    spread(waits.filter(({ kind }) => kind === wait).map(({ duration }) => duration));
  const parks = entries.filter(isPark).map(({ reason }) => reason || "unknown");
  return {
    selection: { repo, since: since === undefined ? null : iso(since), shift },
    repos: [...new Set(entries.map(({ repo }) => repo))].sort(),
    shifts: new Set(entries.map(({ shift }) => shift).filter(Boolean)).size,
    totals: totalsOf(entries, results),
    perIssue: { costUsd, timeMs: spread(perIssue("duration")), tokens: spread(perIssue("tokens")) },
    outcomes: ranked(results.map(({ outcome }) => outcome)).map(([outcome, count]) => ({ outcome, count })),
    grades: gradesOf(issues),
    parkReasons: ranked(parks).map(([reason, count]) => ({ reason, count })),
    waitingMs: { answer: waited("answer"), merge: waited("merge"), unpark: waited("unpark") },
    spendByDay: spendByDay(entries),
    costHistogram: costUsd ? histogram(perIssue("cost"), costUsd) : [],
    groups: lists.by && { by: lists.by, ...groupsBy(lists.by, all) },
    runs: lists.runs ? runsIn(entries) : undefined,
    skipped: records.skipped,
  };
}

function gradesOf(issues: readonly IssueRecords[]): Report["grades"] {
  const groups = Map.groupBy(issues, ({ history }) => history.findLast(({ grade }) => grade)?.grade);
  return GRADES.flatMap((grade) => {
    const some = groups.get(grade) ?? [];
    const merged = some.filter(({ result }) => result.outcome === "merged").length;
    return some.length > 0 ? [{ grade, count: some.length, merged }] : [];
  });
}

/** Each name with how often it occurs, the commonest first. */
function ranked(names: readonly string[]): [string, number][] {
  return [...Map.groupBy(names, (name) => name)].map(([name, { length }]): [string, number] => [name, length])
    .sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1));
}

function spendByDay(entries: readonly Entry[]): Report["spendByDay"] {
  const days = Map.groupBy(entries.filter(({ isRun, cost }) => isRun && cost >= 0), ({ time }) => localDay(time));
  return [...days].map(([day, runs]) => ({ day, costUsd: rounded(sum(runs.map(({ cost }) => cost))) }));
}
