import assert from "node:assert/strict";
import { aCheck, aDetail, anIssue, aPolicy, aPull, aSnapshot } from "../../../tests/fixtures.ts";
import { tend } from "./tend.ts";

function care(detail, merging = {}, rules = {}) {
  const [issue, pull] = [anIssue(1), aPull(1)];
  const all = aDetail({ merging: { state: "BLOCKED", ...merging, rules: { checks: [], ...rules } }, ...detail });
  const snapshot = aSnapshot({ issues: [issue], pulls: [pull], pullDetails: { [pull.number]: all } });
  const { isReady, why } = tend(issue, pull, snapshot, aPolicy());
  return isReady ? "ready" : why;
}

Deno.test("a blocked pull request is ready only if an approval or the queue is all that it lacks", () => {
  const unreviewed = { review: "REVIEW_REQUIRED" };
  assert.equal(care({}, unreviewed, { checks: ["polako/proof"] }), "ready");
  assert.equal(care({}, {}, { queue: true }), "ready");
  assert.match(care({}, unreviewed, { signatures: true }), /have to be signed/);
  assert.match(care({}, { review: "CHANGES_REQUESTED" }), /changes are requested/);
  assert.match(care({}, { review: "APPROVED" }), /one of its base's rules/);
});

Deno.test("no checks is ready only where the base has none either", () => {
  const clean = { state: "CLEAN" };
  assert.equal(care({ checks: [] }, clean), "ready");
  assert.equal(care({ checks: [], expectsChecks: true }, clean), "CI did not run");
  assert.equal(care({ checks: [aCheck("SKIPPED")], expectsChecks: true }, clean), "ready");
});
