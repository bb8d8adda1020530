import assert from "node:assert/strict";
import { builtBy, isLook, issuesUpTo, openBacklog } from "./support.ts";

/** The watcher's looks are seven seconds apart, so in fast time they serve as the clock. */
const looks = ({ requests }) => requests.filter(isLook).length;
/** After this many, no read that an earlier change set off is still to come. */
const IDLE_LOOKS = 4;

Deno.test("a reply, a red check that registers late, and a merge are each noticed within a look or two", async () => {
  await using stage = await openBacklog({ issues: [{ number: 1, labels: ["awaiting-answer"] }, { number: 2 }] });
  const { github } = stage;
  const shift = stage.start(["polako", "drain", "--strict-order", "--poll", "24h", ...builtBy()]);
  const soonAfter = async (act, pattern) => {
    const start = looks(await stage.report());
    await stage.until((report) => looks(report) >= start + IDLE_LOOKS);
    const before = looks(await stage.report());
    act();
    await shift.waitFor(pattern);
    assert.ok(looks(await stage.report()) <= before + 3, shift.output);
  };
  await soonAfter(() => github.comment(1, "Blue"), /#1 Issue 1/);
  await shift.waitFor(/no checks are configured/);
  await soonAfter(() => github.check(3, "slow", "failure"), /repairing #3/);
  await shift.waitFor(/#1 pushed/);
  await soonAfter(() => github.merge(3), /#2 Issue 2/);
});

Deno.test("idling costs a full read of two requests each poll, however many pull requests are open", async () => {
  const issues = issuesUpTo(25);
  await using stage = await openBacklog({ issues, pulls: issues.map(({ number }) => ({ head: `issue-${number}` })) });
  const reads = ({ requests }) => requests.flatMap(({ operation }, index) => operation === "Snapshot" ? [index] : []);
  for (const { number } of issues) stage.github.check(number + 25, "ci", "cancelled");
  stage.start(["polako", "drain", "--poll", "30s", ...builtBy()]);
  const report = await stage.until((report) => reads(report).length > 3 && report, 110_000);
  const requests = report.requests.slice(...reads(report).slice(2, 4));
  assert.deepEqual(requests.filter(({ cost }) => cost > 0).map(({ operation }) => operation), ["Snapshot", "Details"]);
  assert.ok(requests.length <= 2 + 30 / 7);
});
