import assert from "node:assert/strict";
import { pushedNote, shortfallNote } from "./repair_note.ts";

const stepFor = (trouble) => ({ issue: { number: 1 }, reason: "why", left: 2, trouble });
const review = (...kinds) => stepFor({ kind: "review", feedback: kinds.map((kind, at) => ({ kind, at: `t${at}` })) });
const PAID = { runs: 1 };

Deno.test("a repair is free only if git did it alone, and not if an earlier shift paid for it", () => {
  const numberOf = (work) => pushedNote(stepFor({ kind: "conflict" }), work, 3).number;
  assert.equal(numberOf({ runs: 0, claim: {} }), undefined);
  for (const work of [PAID, { runs: 0, claim: { verdict: {} } }, { runs: 0, claim: { draft: "it crashed" } }]) {
    assert.equal(numberOf(work), 2);
  }
});

Deno.test("words answer a comment, only a commit answers a change request, and a failure answers nothing", () => {
  const words = { kind: "unmoved", verdict: { summary: "It is meant so." } };
  assert.equal(shortfallNote(review("comment", "line comment"), PAID, words, 3).through, "t1");
  assert.equal(shortfallNote(review("change request", "comment"), PAID, words, 3).through, undefined);
  assert.equal(pushedNote(review("change request", "comment"), PAID, 3).through, "t1");
  for (const failed of [{ kind: "red", park: { what: "Red." } }, { ...words, kind: "question" }]) {
    assert.equal(shortfallNote(review("comment"), PAID, failed, 3).through, undefined);
  }
});
