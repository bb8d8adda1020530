import assert from "node:assert/strict";
import * as fc from "fast-check";
import { anIssue, aSnapshot } from "../../../tests/fixtures.ts";
import { hostile } from "../../../tests/trust/hostile.ts";
import { postable } from "../../core/trust/outgoing.ts";
import { appFooter, lastWave, outdatedIssues, ownIssues, targetsOf, whyNotRevise, whyStop } from "./progress.ts";

const criteria = (milestone, ...ticks) =>
  ticks.map((ticked, index) => ({ id: `A${milestone}${index}`, milestone, ticked }));

Deno.test("rule 7: app works only what the operator's account filed for this very spec", () => {
  const footer = appFooter("abc123", 2);
  const issues = [
    anIssue(1, { body: `Text\r\n\r\n${footer}` }),
    anIssue(2, { body: footer, author: "stranger" }),
    anIssue(3, { body: appFooter("def456", 1) }),
    anIssue(4, { body: postable(footer, { values: [], paths: [] }) }),
  ];
  assert.deepEqual(ownIssues(aSnapshot({ issues }), "abc123").map(({ number }) => number), [1]);
  assert.deepEqual(outdatedIssues(aSnapshot({ issues }), "abc123"), [3]);
});

Deno.test("a wave takes at most six unticked criteria, all of the first unfinished milestone", () => {
  assert.deepEqual(targetsOf([...criteria(1, true, false), ...criteria(2, false)]).map(({ id }) => id), ["A11"]);
  assert.equal(targetsOf(criteria(1, ...Array(9).fill(false))).length, 6);
});

Deno.test("it stops for a named reason", () => {
  const course = { criteria: criteria(1, true, false), gains: [0, 1, 0], waves: 8 };
  assert.equal(whyStop(course), undefined);
  assert.match(whyStop({ ...course, criteria: criteria(1, true) }), /all criteria/);
  assert.match(whyStop({ ...course, gains: [1, 0, 0] }), /two waves in a row/);
  assert.match(whyStop({ ...course, waves: 3 }), /waves ran out/);
  assert.match(whyStop({ ...course, spent: 200 }), /max-session-cost/);
});

Deno.test("a preflight may split, reorder and drop, and may not reword or add a criterion", () => {
  const all = criteria(1, false, false, false);
  const wave = [{ title: "Both", body: "- [ ] A10 passes\n- [ ] A11 passes" }];
  assert.equal(whyNotRevise(wave, [{ title: "One", body: "Use number 7.\n- [ ] A11 passes" }], all), undefined);
  assert.match(whyNotRevise(wave, [{ title: "Both", body: "- [ ] A10 nearly passes" }], all), /rewrote/);
  assert.match(whyNotRevise(wave, [{ title: "Also A12", body: "" }], all), /added A12/);
});

Deno.test("no text before the footer hides it or fails a revision, nor do 655,360 hostile characters", async () => {
  const pieces = ["Proposed by polako app for the spec @ ", "a", " in wave ", "9", "A", "- [ ] ", " ", "\n", "\r"];
  const check = (text) => {
    const issue = anIssue(1, { body: `${text}\n\n${appFooter("abc123", 2)}` });
    assert.equal(lastWave(aSnapshot({ issues: [issue] }), "abc123"), 2);
    assert.equal(whyNotRevise([issue], [issue], criteria(1, false)), undefined);
  };
  await fc.assert(fc.property(fc.array(fc.constantFrom(...pieces)), (some) => check(some.join(""))));
  for (const unit of pieces) check(pieces[0] + hostile(unit));
});
