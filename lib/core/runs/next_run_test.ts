import assert from "node:assert/strict";
import { MAX_OUTAGES, nextRun } from "./next_run.ts";

const times = (count, kind, more = {}) => Array(count).fill({ ending: { kind, until: 0 }, toolCalls: 0, ...more });
const after = (...runs) => nextRun(runs.flat(), 1_000);

Deno.test("an early end of turn is resumed twice, and not again after the same denial", () => {
  assert.deepEqual([2, 3].map((count) => after(times(count, "silent")).kind), ["resume", "end"]);
  assert.equal(after(times(2, "silent", { wasDenied: true })).kind, "end");
});

Deno.test("only fruitless crashes count, under an overall ceiling", () => {
  assert.deepEqual([2, 3].map((count) => after(times(count, "crashed")).kind), ["resume", "end"]);
  assert.deepEqual([6, 7].map((count) => after(times(count, "stalled", { toolCalls: 1 })).kind), ["resume", "end"]);
});

Deno.test("a limit without a reset time is announced once, and an outage once it has lasted", () => {
  const announced = (kind) => [1, 2, 3, 4, 5, 6].filter((count) => !after(times(count, kind)).isBrief);
  assert.deepEqual([announced("usage_limit"), announced("outage")], [[1], [4]]);
});

Deno.test("an outage backs off, starts again from short pauses after real work, and is given up in the end", () => {
  assert.deepEqual([1, 2, 20].map((count) => after(times(count, "outage")).until), [31_000, 61_000, 901_000]);
  assert.equal(after(times(20, "outage"), times(1, "outage", { toolCalls: 3 })).until, 31_000);
  assert.equal(after(times(MAX_OUTAGES + 1, "outage")).kind, "end");
});
