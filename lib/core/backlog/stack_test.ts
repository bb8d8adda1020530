import assert from "node:assert/strict";
import * as fc from "fast-check";
import { anIssue, aPolicy, aPull, aSnapshot, at } from "../../../tests/fixtures.ts";
import { hostile } from "../../../tests/trust/hostile.ts";
import { fateOf, replaces, restackOf, stackMarker, stackOf } from "./stack.ts";

const policy = aPolicy();
const blocker = aPull(1);
const stack = { parents: [{ issue: 1, commit: blocker.head }], from: blocker.head };
const place = (...pulls) => restackOf(stack, aSnapshot({ pulls }), policy);

Deno.test("the stack marker outlives a retarget, and counts only from the operator", () => {
  const snapshot = aSnapshot({ pulls: [blocker] });
  assert.deepEqual(stackOf(aPull(2, { body: `Text\r\n${stackMarker(stack)}\r\n` }), snapshot, policy), stack);
  assert.equal(stackOf(aPull(2, { body: stackMarker(stack), author: "stranger" }), snapshot, policy), undefined);
  assert.deepEqual(stackOf(aPull(2, { base: "issue-1" }), snapshot, policy), stack);
});

Deno.test("the stack marker of an issue with sixty blockers is read whole", () => {
  const wide = {
    ...stack,
    parents: Array.from({ length: 60 }, (_, index) => ({ issue: index + 1, commit: stack.from })),
  };
  assert.deepEqual(stackOf(aPull(61, { body: stackMarker(wide) }), aSnapshot({}), policy), wide);
});

Deno.test("a dependant follows its blocker: still, moved, merged or closed", () => {
  assert.equal(place(blocker).kind, "settled");
  assert.deepEqual(place(aPull(1, { head: "c".repeat(40) })).restack, {
    parents: [{ issue: 1, commit: "c".repeat(40) }],
    from: blocker.head,
  });
  const landed = { parents: [], from: blocker.head, into: "release" };
  assert.deepEqual(place(aPull(1, { state: "merged", base: "release" })).restack, landed);
  const carried = aPull(1, { state: "merged", base: "issue-9", endedAt: at(5) });
  assert.deepEqual(place(carried, aPull(9, { state: "merged", base: "release" })).restack, landed);
  assert.equal(place(aPull(1, { state: "closed" })).kind, "orphaned");
});

Deno.test("work merged into a blocker's branch is delivered only when that branch is, and lost if it came too late", () => {
  const merged = aPull(2, { state: "merged", base: "issue-1", endedAt: at(5) });
  const fate = (carrier) => fateOf(merged, aSnapshot({ pulls: [carrier, merged] }), policy).kind;
  assert.deepEqual(
    [
      blocker,
      aPull(1, { state: "merged" }),
      aPull(1, { state: "closed" }),
      aPull(1, { state: "merged", endedAt: at(3) }),
    ].map(fate),
    ["carried", "merged", "rejected", "stranded"],
  );
});

Deno.test("work on a branch that went down follows its replacement, and is rejected when none can come", () => {
  const merged = aPull(2, { state: "merged", base: "issue-1", endedAt: at(5) });
  const fallen = aPull(1, { state: "closed", base: "issue-9", lostItsBase: true });
  const later = (body) => aPull(1, { number: 200, state: "merged", openedAt: at(20), endedAt: at(30), body });
  const fate = (pulls, issues = [anIssue(1)], pull = merged) =>
    fateOf(pull, aSnapshot({ issues, pulls: [fallen, pull, ...pulls] }), policy).kind;
  assert.equal(fate([]), "carried");
  assert.equal(fate([later(replaces(fallen))]), "merged");
  assert.equal(fate([later("Started afresh.")]), "rejected");
  assert.equal(fate([], []), "rejected");
  assert.equal(place(fallen).kind, "orphaned");
  // The replacement is made from the old head, so it lacks what was merged in between.
  assert.equal(fate([later(replaces(fallen))], [], { ...merged, endedAt: at(15) }), "stranded");
});

Deno.test("any description gives whole commits or no stack, one of 655,360 hostile characters too", async () => {
  const read = (body) => stackOf(aPull(2, { body }), aSnapshot(), policy);
  const value = fc.array(fc.constantFrom("1", ":", ",", "=", "a", blocker.head)).map((pieces) => pieces.join(""));
  await fc.assert(fc.property(value, value, (on, from) => {
    const found = read(`<!-- polako:stack on=${on} from=${from} -->`);
    return !found || [found.from, ...found.parents.map(({ commit }) => commit)].every((id) => /^\w{40,64}$/.test(id));
  }));
  for (const unit of ["1", "1:", " on=1", "\n<!-- polako:stack on=1"]) {
    const unfinished = `<!-- polako:stack on=${hostile(unit)} from=x`;
    assert.deepEqual(read(`${unfinished}\n${stackMarker(stack)}`), stack);
    assert.equal(read(`${unfinished} -->`), undefined);
  }
});
