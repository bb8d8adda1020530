import assert from "node:assert/strict";
import { pushedNote, shortfallNote } from "./repair_note.ts";

const stepFor = (trouble, pending = { feedback: [] }) => ({
  issue: { number: 1 },
  reason: "why",
  left: 2,
  trouble,
  pending,
});
const review = (authors, more = 0) =>
  stepFor({ kind: "review" }, { more, feedback: authors.map((author, at) => ({ author, position: `t${at}` })) });
const PAID = { runs: 1 };

Deno.test("a repair is free only if git did it alone, and not if an earlier shift paid for it", () => {
  const numberOf = (work) => pushedNote(stepFor({ kind: "conflict" }), work, 3).number;
  assert.equal(numberOf({ runs: 0, claim: {} }), undefined);
  for (const work of [PAID, { runs: 0, claim: { verdict: {} } }, { runs: 0, claim: { draft: "it crashed" } }]) {
    assert.equal(numberOf(work), 2);
  }
});

Deno.test("a reason answers even a change request and spends no repair, and a failure or silence answers nothing", () => {
  const words = { kind: "unmoved", verdict: { summary: "It is meant so." } };
  const noted = (step, result = words) => {
    const { through, isFree = false } = shortfallNote(step, PAID, result, 3);
    return [through, isFree];
  };
  assert.deepEqual(noted(review(["ann", "bob"])), ["t1", true]);
  assert.deepEqual(noted(review(["rabbit[bot]"])), ["t0", false]);
  assert.deepEqual(noted({ ...review(["ann"]), trouble: { kind: "checks" } }), ["t0", false]);
  const failures = [{ kind: "red", park: { what: "Red." } }, { ...words, kind: "question" }];
  for (const failed of [...failures, { ...words, verdict: { summary: "" } }]) {
    assert.deepEqual(noted(review(["ann"]), failed), [undefined, false]);
  }
});

Deno.test("of a review's portions, only the last spends a repair", () => {
  assert.deepEqual([5, 0].map((more) => pushedNote(review(["ann"], more), PAID, 3).isFree), [true, false]);
});
