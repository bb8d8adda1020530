/** The two lists that a report may have: a row for each key of `--by`, and a row for each run. */
import type { Entry } from "../../report/records/entry.ts";
import { iso } from "./calendar.ts";
import { outcomeOf, type Result, resultsBy } from "./issue.ts";
import { Tally, type Totals } from "./totals.ts";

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

interface Lister<Row> {
  /** Takes the selected entries of one issue, all of its entries up to the last of those, and what became of it. */
  add(entries: Entry[], history: Entry[], result: Result): void;
  list(): List<Row>;
}

/** A group while it is being counted. */
interface Counted {
  key: string;
  tally: Tally;
  outcome?: string;
}

export function groupLister(by: Key): Lister<Group> {
  // An issue's own row is complete at once. Any other row is shared, and stays open until the end.
  const rows = latest<Counted>();
  const shared = new Map<string, Counted>();
  function sharedRow(key: string): Counted {
    if (!shared.has(key)) shared.set(key, { key, tally: new Tally() });
    return shared.get(key)!;
  }

  function add(entries: Entry[], history: Entry[], result: Result): void {
    const { repo, issue } = entries[0]!;
    const fill = (row: Counted, part: Entry[], own: Result | undefined): Counted => {
      for (const entry of part) row.tally.addEntry(entry);
      if (issue > 0 && own) row.tally.addIssue(own);
      return row;
    };
    if (by !== "issue") {
      const resultOfRow = rowResults(by, history, result);
      for (const [key, part] of partsOf(entries, by)) fill(sharedRow(key), part, resultOfRow(key, part));
    } else if (issue === 0) fill(sharedRow(""), entries, result);
    else {
      const { outcome } = result;
      const row = (): Counted => fill({ key: `${repo}#${issue}`, tally: new Tally(), outcome }, entries, result);
      rows.add(entries.at(-1)!.time, row);
    }
  }

  function list(): List<Group> {
    for (const row of shared.values()) rows.add(row.tally.last, () => row);
    const { rows: kept, omitted } = rows.list();
    if (by === "issue" || by === "shift") kept.sort((a, b) => a.tally.first - b.tally.first);
    else kept.sort((a, b) => b.tally.cost - a.tally.cost);
    return { rows: kept.map(({ tally, ...row }) => ({ ...row, ...tally.totals() })), omitted };
  }
  return { add, list };
}

/** What each row counts of one issue. A tag that made no run for it counts nothing. */
function rowResults(by: Key, history: Entry[], result: Result): (key: string, part: Entry[]) => Result | undefined {
  // A shift's row tells what that shift saw, whatever came later.
  if (by === "shift") return (_, part) => ({ outcome: outcomeOf(part), green: result.green });
  if (by !== "tag" && by !== "model") return () => result;
  const results = resultsBy(history, by);
  return (key) => results.get(key);
}

/** One issue's entries by their key. Only runs have a model, or a reason to have run. */
function partsOf(entries: Entry[], by: Exclude<Key, "issue">): Iterable<[string, Entry[]]> {
  const keyed = by === "model" || by === "reason" ? entries.filter((entry) => entry.isRun) : entries;
  const key = keyed[0]?.[by];
  // Most issues have one key, and a map for each is slow.
  if (key !== undefined && keyed.every((entry) => entry[by] === key)) return [[key, keyed]];
  return Map.groupBy(keyed, (entry) => entry[by]);
}

export function runLister(): Lister<Run> {
  const runs = latest<Run>();
  return {
    add(entries) {
      for (const entry of entries) if (entry.isRun) runs.add(entry.time, () => runOf(entry));
    },
    list: runs.list,
  };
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

/** Keeps the latest rows, oldest first. A row that is too old to be kept is never made. */
function latest<Row>(): { add(time: number, make: () => Row): void; list(): List<Row> } {
  const kept: { time: number; row: Row }[] = [];
  let seen = 0;
  let floor = -Infinity;
  const trim = (): void => void kept.sort((a, b) => a.time - b.time).splice(0, kept.length - MAX_ROWS);
  return {
    add(time, make) {
      seen++;
      if (time <= floor) return;
      kept.push({ time, row: make() });
      // With some slack, so that not every row costs a sort.
      if (kept.length < 1.2 * MAX_ROWS) return;
      trim();
      floor = kept[0]!.time;
    },
    list() {
      trim();
      return { rows: kept.map(({ row }) => row), omitted: seen - kept.length };
    },
  };
}
