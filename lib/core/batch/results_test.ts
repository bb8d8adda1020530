import assert from "node:assert/strict";
import { aCheck, aPull } from "../../../tests/fixtures.ts";
import { resultOf } from "./results.ts";

const judge = (gate, kind, pull = aPull(1), pushed = pull) =>
  resultOf({
    item: { number: 1, state: "open" },
    outcome: { kind: "opened", pull: pushed },
    pull,
    gate,
    checks: { kind, which: [aCheck("X")] },
  }).result;

Deno.test("green takes passing CI, or the whole gate where there is no CI", () => {
  assert.deepEqual([
    judge("whole", "passing"),
    judge("whole", "none"),
    judge("narrowed", "passing"),
    judge("none", "passing"),
  ], Array(4).fill("green"));
});

Deno.test("rule 19: a commit that someone pushed after the gate is not green on the gate's word", () => {
  assert.equal(judge("whole", "none", aPull(1, { head: "theirs" }), aPull(1)), "unproven");
});

Deno.test("a narrowed or missing gate with no word from CI is unproven, and so is CI that never finished", () => {
  assert.deepEqual([
    judge("narrowed", "none"),
    judge("none", "none"),
    judge("whole", "pending"),
    judge("whole", "unknown"),
  ], Array(4).fill("unproven"));
});

Deno.test("a local green does not hide red CI, and a draft never counts as green", () => {
  assert.deepEqual([judge("whole", "failing"), judge("whole", "passing", aPull(1, { draft: true }))], [
    "CI red",
    "draft",
  ]);
});
