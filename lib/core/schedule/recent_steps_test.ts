import assert from "node:assert/strict";
import { anIssue, aPolicy, aSnapshot, at } from "../../../tests/fixtures.ts";
import { RecentSteps, stepKey } from "./recent_steps.ts";

Deno.test("a step is not taken again on a stale read, but is once the issue has changed or the lag is over", () => {
  const recent = new RecentSteps();
  const keyOf = (issue) => stepKey({ kind: "attempt", issue }, aSnapshot(), aPolicy());
  recent.add(keyOf(anIssue(1)), 0);
  const unparked = anIssue(1, { events: [{ kind: "unlabeled", label: "needs-human", at: at(1) }] });
  assert.equal(recent.ageOf(keyOf(anIssue(1)), 5_000), 5_000);
  assert.equal(recent.ageOf(keyOf(unparked), 5_000), undefined);
  assert.equal(recent.ageOf(keyOf(anIssue(1)), 600_000), undefined);
});
