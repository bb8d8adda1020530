import assert from "node:assert/strict";
import * as fc from "fast-check";
import { plain } from "../../base/terminal.ts";
import { readEntry } from "../../report/records/entry.ts";
import { MAX_ROWS } from "./lists.ts";
import { reportPage } from "./page.ts";
import { buildReport } from "./report.ts";
import { selectionOf } from "./selection.ts";
import { reportLines } from "./text.ts";

function recordsOf(objects: readonly object[]) {
  const plain = { v: 1, kind: "run", repo: "a/b", ts: "2026-03-01T10:00:00Z", issue: 1 };
  const entries = objects.map((object) => readEntry(JSON.stringify({ ...plain, ...object })))
    .filter((entry) => typeof entry !== "string");
  return { entries, skipped: { torn: 0, firstTorn: null, foreign: 0 } };
}

const minute = (index: number) => new Date(Date.UTC(2026, 2, 1, 0, index)).toISOString();
const key = fc.constantFrom("issue", "model", "tag", "shift", "reason");
const word = fc.constantFrom("", "a", "b", "checks", "resume");
const record = fc.record({
  kind: fc.constantFrom("run", "run", "issue", "plan"),
  repo: fc.constantFrom("a/b", "A/B", "c/d"),
  issue: fc.nat(4),
  outcome: fc.constantFrom("merged", "needs_human", "opened_pr", "nothing", "posted_questions"),
  cost_usd: fc.option(fc.nat(4_000).map((quarters) => quarters / 4)),
  wall_ms: fc.nat(1e6),
  model: word,
  tag: word,
  shift: word,
  reason: word,
});

Deno.test("every breakdown adds up to the total, in whatever order the records lie", async () => {
  await fc.assert(fc.property(fc.array(record, { maxLength: 40, size: "max" }), key, (undated, by) => {
    const all = undated.map((object, index) => ({ ...object, ts: minute(index * 97) }));
    const report = buildReport(recordsOf(all), {}, { by, runs: true });
    const sum = (amounts: (number | null)[]) => amounts.reduce((total: number, amount) => total + (amount ?? 0), 0);
    const spent = sum(all.filter(({ kind }) => kind !== "issue").map(({ cost_usd }) => cost_usd));
    for (const rows of [[report.totals], report.spendByDay, report.groups!.rows, report.runs!.rows]) {
      assert.equal(sum(rows.map(({ costUsd }) => costUsd)), spent);
    }
    assert.equal(sum(report.outcomes.map(({ count }) => count)), report.totals.issues);
    assert.equal(sum(report.costHistogram.map(({ count }) => count)), report.perIssue.costUsd?.count ?? 0);
    assert.deepEqual(buildReport(recordsOf(all.toReversed()), {}, { by, runs: true }), report);
  }));
});

Deno.test("no value in any field breaks a report", async () => {
  const names = [
    "ts",
    "ended",
    "issue",
    "repo",
    "tag",
    "model",
    "outcome",
    "cost_usd",
    "wall_ms",
    "tokens",
    "pr_merged",
  ];
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("<script>", "1000-01-01", "2999-12-31", "2026-13-45", 1e13, 1e300, -1),
  );
  const damaged = fc.tuple(record, fc.dictionary(fc.constantFrom(...names), odd, { maxKeys: 3 })).map(([a, b]) => ({
    ...a,
    ...b,
  }));
  await fc.assert(fc.property(fc.array(damaged), key, (all, by) => {
    const report = buildReport(recordsOf(all), {}, { by, runs: true });
    assert.doesNotMatch(
      reportLines(report).map(plain).join("\n") + reportPage(report).replace(/^.*<\/style>/s, ""),
      /NaN|Infinity|undefined/,
    );
    assert.doesNotMatch(reportPage(report), /<script/);
  }));
});

Deno.test("green on the first attempt, where the records name no gate", () => {
  const green = (...runs: string[]) =>
    buildReport(recordsOf(runs.map((run) => ({ reason: run.split(" ")[0], outcome: run.split(" ")[1] }))), {}).totals
      .greenFirstAttempt.rate;
  assert.equal(green("implement opened_pr", "review nothing"), 1);
  assert.equal(green("implement opened_pr", "checks nothing"), 0);
  assert.equal(green("implement nothing", "unfinished opened_pr"), 0);
  assert.equal(green("implement nothing", "resume unknown", "resume posted_questions", "answers opened_pr"), 1);
  assert.equal(green("implement closed_issue"), null);
});

/** The records of one issue, a minute apart. */
const story = (...objects: object[]) => recordsOf(objects.map((object, index) => ({ ts: minute(index), ...object })));
const FAILED = { reason: "implement", outcome: "nothing", gate: "failed" };
const PASSED = { reason: "implement", outcome: "opened_pr", gate: "passed" };
const PARKED = { kind: "issue", outcome: "needs_human" };
const MERGED = { kind: "issue", outcome: "merged" };

function resultsBy(by: "tag" | "model", ...objects: object[]) {
  const { rows } = buildReport(story(...objects), {}, { by }).groups!;
  return rows.map(({ key, merged, parked, greenFirstAttempt }) => [key, merged, parked, greenFirstAttempt.rate]);
}

Deno.test("a tag or model that failed and parked is not credited with the merge of the next", () => {
  for (const by of ["tag", "model"] as const) {
    const [a, b] = [{ [by]: "A" }, { [by]: "B" }];
    const rows = resultsBy(by, { ...FAILED, ...a }, { ...PARKED, ...a }, { ...PASSED, ...b }, { ...MERGED, ...b });
    assert.deepEqual(rows, [["A", 0, 1, 0], ["B", 1, 0, 1]]);
  }
});

Deno.test("a merge counts for the tag that did the work, not for the one that only saw it", () => {
  const rows = resultsBy("tag", { ...PASSED, tag: "A" }, { ...MERGED, tag: "B" });
  assert.deepEqual(rows, [["A", 1, 0, 1], ["B", 0, 0, null]]);
});

Deno.test("there is no merge rate while pull requests are merely open", () => {
  const night = [PASSED, { ...FAILED, issue: 2 }, { ...PARKED, issue: 2 }];
  const shown = (...more) => reportLines(buildReport(story(...night, ...more), {})).map(plain).join("\n");
  assert.match(shown(), /Merge rate +– +no pull request has ended yet/);
  assert.match(shown(MERGED), /Merge rate +50% +1 of 2 finished/);
  assert.match(shown({ kind: "issue", outcome: "closed_unmerged" }), /Merge rate +0% +0 of 2 finished/);
  const doubted = reportLines(buildReport(story(PASSED, PARKED), {})).map(plain).join("\n");
  assert.match(doubted, /Merge rate +– +no pull request has ended yet/);
});

Deno.test("a park for a closed pull request has its reason and its wait, like any other", () => {
  const closed = { kind: "issue", outcome: "closed_unmerged", park_reason: "pr_closed" };
  const { parkReasons, waitingMs } = buildReport(story(PASSED, closed, PASSED), {});
  assert.deepEqual(parkReasons, [{ reason: "pr_closed", count: 1 }]);
  assert.equal(waitingMs.unpark?.total, 60_000);
});

const greenOf = (...objects: object[]) => buildReport(story(...objects), {}).totals.greenFirstAttempt.rate;
const cutShort = (reason: string, status: string) => ({ reason, status, outcome: "nothing", gate: "none" });

Deno.test("a fresh run after a usage limit or a lost conversation is still the first attempt", () => {
  assert.equal(greenOf(cutShort("implement", "usage_limit"), cutShort("resume", "lost"), PASSED), 1);
  assert.equal(greenOf(cutShort("implement", "usage_limit"), PASSED), 1);
  assert.equal(greenOf(cutShort("implement", "lost"), PASSED), 1);
  assert.equal(greenOf(cutShort("implement", "lost"), PARKED, PASSED), 0);
});

Deno.test("a resumed repair is no first attempt, even where the records lack the real one", () => {
  assert.equal(
    greenOf(cutShort("checks", "crashed"), cutShort("resume", "crashed"), { ...FAILED, reason: "resume" }),
    null,
  );
});

Deno.test("a long list keeps its latest rows and counts the rest", () => {
  const size = 2.5 * MAX_ROWS;
  const all = Array.from(
    { length: size },
    (_, index) => ({ issue: 1 + index * 7_919 % size, ts: minute(index), cost_usd: index + 1 }),
  );
  const { runs, groups, perIssue } = buildReport(recordsOf(all), {}, { by: "issue", runs: true });
  for (const { rows, omitted } of [runs!, groups!]) {
    assert.deepEqual([rows.length, omitted, rows[0]!.costUsd, rows.at(-1)!.costUsd], [MAX_ROWS, 15_000, 15_001, size]);
  }
  assert.deepEqual([perIssue.costUsd!.median, perIssue.costUsd!.p90], [12_500.5, 22_500]);
});

Deno.test("--since and --window go by the local calendar", () => {
  const sunday = new Date(2026, 2, 15, 18).getTime();
  const start = (flags: { since?: string; window?: string }) => new Date(selectionOf(flags, sunday).since!);
  assert.deepEqual(start({ window: "today" }), new Date(2026, 2, 15));
  assert.deepEqual(start({ window: "week" }), new Date(2026, 2, 9));
  assert.deepEqual(start({ window: "month" }), new Date(2026, 2, 1));
  assert.deepEqual(start({ window: "session" }), new Date(2026, 2, 15, 13));
  assert.deepEqual(start({ since: "90m" }), new Date(2026, 2, 15, 16, 30));
  assert.deepEqual(start({ since: "2026-03-02 08:30" }), new Date(2026, 2, 2, 8, 30));
  assert.deepEqual(start({ since: "2026-03-02T08:30:00+02:00" }), new Date("2026-03-02T06:30Z"));
  for (const since of ["", "7", "2026-02-30", "2026-13-01", "1/2/2026"]) {
    assert.throws(() => start({ since }), /--since needs/);
  }
});
