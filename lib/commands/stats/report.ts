import type { Entry } from "../../report/records/entry.ts";
import type { Records, Skipped } from "../../report/records/read.ts";
import { iso, localDay } from "./calendar.ts";
import { isPark, resultOf, type Wait, waitsOf } from "./issue.ts";
import { type Group, groupLister, type Key, type List, type Run, runLister } from "./lists.ts";
import { add, type Bin, histogram, rounded, Sample, type Spread, spread } from "./measures.ts";
import { pinShift, type Selection, selects } from "./selection.ts";
import { Tally, type Totals } from "./totals.ts";

/** The one result behind the terminal's report, `--json` and the page. */
export interface Report {
  selection: { repo: string | null; since: string | null; shift: string | null };
  repos: string[];
  shifts: number;
  totals: Totals;
  /** Each issue counts with all its runs so far, even those from before the selection. */
  perIssue: Record<"costUsd" | "timeMs" | "tokens", Spread | null>;
  outcomes: { outcome: string; count: number }[];
  parkReasons: { reason: string; count: number }[];
  waitingMs: Record<Wait, Spread | null>;
  spendByDay: { day: string; costUsd: number }[];
  costHistogram: Bin[];
  groups?: List<Group> & { by: Key };
  runs?: List<Run>;
  skipped: Skipped;
}

/** What one pass over the records collects. */
interface Counts {
  tally: Tally;
  repos: Set<string>;
  shifts: Set<string>;
  outcomes: Map<string, number>;
  parks: Map<string, number>;
  spendByQuarter: Map<number, number>;
  perIssue: Record<"cost" | "duration" | "tokens", Sample>;
  waits: Record<Wait, Sample>;
}

/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER = 900_000;

export function buildReport(records: Records, asked: Selection, lists: { by?: Key; runs?: boolean } = {}): Report {
  const selection = pinShift(asked, records.table);
  const isSelected = selects(selection);
  const counts = emptyCounts(records.table.size);
  const groups = lists.by && groupLister(lists.by);
  const runList = lists.runs ? runLister() : undefined;

  for (const entries of records.table.byIssue()) {
    const selected = entries.filter(isSelected);
    if (selected.length === 0) continue;
    const history = entries.slice(0, entries.findLastIndex(isSelected) + 1);
    const runs = history.filter((entry) => entry.isRun);
    const result = resultOf(history);
    counts.repos.add(history[0]!.repo);
    for (const entry of selected) countEntry(counts, entry);
    groups?.add(selected, history, result);
    runList?.add(selected, history, result);
    if (history[0]!.issue === 0) continue;

    counts.tally.addIssue(result);
    add(counts.outcomes, result.outcome);
    if (runs.length > 0) sampleIssue(counts, runs);
    for (const { kind, duration, until } of waitsOf(history)) if (isSelected(until)) counts.waits[kind].add(duration);
  }

  const { repo = null, since, shift = null } = selection;
  return {
    selection: { repo, since: since === undefined ? null : iso(since), shift },
    ...figuresOf(counts),
    groups: groups && { by: lists.by!, ...groups.list() },
    runs: runList?.list(),
    skipped: records.skipped,
  };
}

function emptyCounts(room: number): Counts {
  const sample = (): Sample => new Sample(room);
  return {
    tally: new Tally(),
    repos: new Set(),
    shifts: new Set(),
    outcomes: new Map(),
    parks: new Map(),
    spendByQuarter: new Map(),
    perIssue: { cost: sample(), duration: sample(), tokens: sample() },
    waits: { answer: sample(), merge: sample(), unpark: sample() },
  };
}

function countEntry({ tally, shifts, spendByQuarter, parks }: Counts, entry: Entry): void {
  tally.addEntry(entry);
  if (entry.shift !== "") shifts.add(entry.shift);
  if (entry.isRun && entry.cost >= 0) add(spendByQuarter, Math.floor(entry.time / QUARTER), entry.cost);
  if (isPark(entry)) add(parks, entry.reason || "unknown");
}

/** One unknown amount makes the sum unknown. */
function sampleIssue({ perIssue }: Counts, runs: readonly Entry[]): void {
  perIssue.cost.add(runs.reduce((sum, run) => sum + run.cost, 0));
  perIssue.duration.add(runs.reduce((sum, run) => sum + run.duration, 0));
  perIssue.tokens.add(runs.reduce((sum, run) => sum + run.tokens, 0));
}

function figuresOf(counts: Counts): Omit<Report, "selection" | "groups" | "runs" | "skipped"> {
  const { perIssue, waits } = counts;
  const costUsd = spread(perIssue.cost);
  return {
    repos: [...counts.repos].sort(),
    shifts: counts.shifts.size,
    totals: counts.tally.totals(),
    perIssue: { costUsd, timeMs: spread(perIssue.duration), tokens: spread(perIssue.tokens) },
    outcomes: ranked(counts.outcomes).map(([outcome, count]) => ({ outcome, count })),
    parkReasons: ranked(counts.parks).map(([reason, count]) => ({ reason, count })),
    waitingMs: { answer: spread(waits.answer), merge: spread(waits.merge), unpark: spread(waits.unpark) },
    spendByDay: byDay(counts.spendByQuarter),
    costHistogram: costUsd ? histogram(perIssue.cost, costUsd) : [],
  };
}

function ranked(counts: Map<string, number>): [string, number][] {
  return [...counts].sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1));
}

function byDay(quarters: Map<number, number>): Report["spendByDay"] {
  const days = new Map<string, number>();
  for (const [quarter, cost] of quarters) add(days, localDay(quarter * QUARTER), cost);
  return [...days.keys()].sort().map((day) => ({ day, costUsd: rounded(days.get(day)!) }));
}
