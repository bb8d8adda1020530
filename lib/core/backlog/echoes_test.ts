import assert from "node:assert/strict";
import { anIssue, aPolicy, aSnapshot, at } from "../../../tests/fixtures.ts";
import { Echoes } from "./echoes.ts";

Deno.test("a step is not taken again on a stale read, but is once the issue has changed or the lag is over", () => {
  const [echoes, snapshot, step] = [new Echoes(aPolicy()), aSnapshot(), { kind: "attempt", issue: anIssue(1) }];
  echoes.add(step, snapshot, 0);
  const unparked = anIssue(1, { events: [{ kind: "unlabeled", label: "needs-human", at: at(1) }] });
  assert.equal(echoes.ageOf(step, snapshot, 5_000), 5_000);
  assert.equal(echoes.ageOf({ ...step, issue: unparked }, snapshot, 5_000), undefined);
  assert.equal(echoes.ageOf(step, snapshot, 600_000), undefined);
});
