import assert from "node:assert/strict";
import { anIssue, aPolicy, aPull, aSnapshot } from "../../../tests/fixtures.ts";
import { chainsOf, planBatch, startable, wavesOf } from "./plan.ts";

const after = (number, ...blockers) =>
  anIssue(number, { blockers: blockers.map((other) => ({ number: other, open: true })) });
const plan = (issues, { numbers = issues.map(({ number }) => number), pulls, known } = {}) =>
  planBatch(aSnapshot({ issues, pulls }), { numbers, policy: aPolicy(), ungated: false, known });

Deno.test("the longest chain starts first, and the stack's base is the deepest blocker whatever the API's order", () => {
  const planned = plan([after(1), after(2), after(3, 2), after(4, 1, 2, 3), after(5)]);
  assert.deepEqual(startable(planned).map(({ number }) => number), [2, 1, 5]);
  assert.deepEqual(planned.get(4).parents, [3, 1, 2]);
  assert.deepEqual(wavesOf(planned), [[1, 2, 5], [3], [4]]);
  assert.deepEqual(chainsOf(planned), [[1, 2, 3, 4], [5]]);
});

Deno.test("a blocker outside the batch is stacked on if it has an open pull request, and freezes its dependants if not", () => {
  const issues = [
    after(1),
    after(2),
    after(3, 1),
    after(4, 2),
    after(5, 4),
    anIssue(6, { blockers: [{ repo: "acme/lib", number: 1, open: true }] }),
  ];
  const planned = plan(issues, { numbers: [3, 4, 5, 6], pulls: [aPull(1)] });
  assert.deepEqual(startable(planned).map(({ number, parents }) => [number, parents]), [[3, [1]]]);
  assert.deepEqual([4, 5, 6].map((number) => planned.get(number).why), [
    "it waits for #2: it is outside the batch and has no pull request",
    "it waits for #4, which is frozen",
    "it waits for acme/lib#1, which is outside the batch",
  ]);
});

Deno.test("a parked blocker freezes its dependants even with an open pull request, and so does a cycle", () => {
  const planned = plan([anIssue(1, { labels: ["needs-human"] }), after(2, 1), after(3, 4), after(4, 3)], {
    pulls: [aPull(1)],
  });
  assert.deepEqual([...planned.values()].map(({ state }) => state), ["excluded", "frozen", "frozen", "frozen"]);
  assert.match(planned.get(3).why, /in a cycle/);
});

Deno.test("the dependants of an absorbed issue go on from the branch that delivered it", () => {
  const planned = plan([after(1), after(2, 1), after(3, 2)], { pulls: [aPull(1)], known: new Map([[2, "absorbed"]]) });
  assert.deepEqual(startable(planned).map(({ number, parents }) => [number, parents]), [[3, [1]]]);
});

Deno.test("a chain of 10,000 is planned without running out of stack", () => {
  const planned = plan(
    Array.from({ length: 10_000 }, (_, index) => after(index + 1, ...(index < 9_999 ? [index + 2] : []))),
  );
  assert.deepEqual([planned.get(1).wave, planned.get(10_000).chain, chainsOf(planned).length], [10_000, 10_000, 1]);
});

Deno.test("a named issue needs no label, but one that loses its label during the batch is withdrawn", () => {
  const request = { numbers: [1, 2], policy: aPolicy({ label: "ready" }), ungated: false, labelled: new Set([2]) };
  const planned = planBatch(aSnapshot({ issues: [after(1), after(2)] }), request);
  assert.deepEqual([...planned.values()].map(({ state }) => state), ["planned", "excluded"]);
});

/** As an earlier batch leaves it: in review, with no pull request of its own. */
const absorbed = (number, ...blockers) => ({ ...after(number, ...blockers), labels: ["in-review"] });

Deno.test("the dependant of an absorbed issue does not start on the bare base when the branch that did it turns red", () => {
  const known = new Map([[1, { failed: "it is red" }], [2, "absorbed"]]);
  const { state, why } = plan([after(1), after(2, 1), after(3, 2)], { pulls: [aPull(1)], known }).get(3);
  assert.deepEqual([state, why], ["frozen", "it waits for #1: it is red"]);
});

Deno.test("a branch is not merged before the one under it when an issue absorbed last night lies between them", () => {
  const planned = plan([after(1, 2), absorbed(2, 3), after(3)], { numbers: [1, 3], pulls: [aPull(1), aPull(3)] });
  assert.deepEqual([...planned.values()].map(({ number, parents }) => [number, parents]), [[3, []], [1, [3]]]);
});

Deno.test("absorbed issues outside the batch that each wait for all the earlier ones are walked once", () => {
  const earlier = (number) => Array.from({ length: number - 1 }, (_, index) => index + 1);
  const issues = [
    after(1),
    ...earlier(50).slice(1).map((number) => absorbed(number, ...earlier(number))),
    after(50, 49),
  ];
  assert.deepEqual(plan(issues, { numbers: [50], pulls: [aPull(1)] }).get(50).parents, [1]);
});
