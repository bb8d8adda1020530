import assert from "node:assert/strict";
import { anIssue, at } from "../../../tests/fixtures.ts";
import { claimFor } from "./memo.ts";

Deno.test("finished work counts only for its own commit, and for the issue as the agent read it", () => {
  const memo = { claim: { head: "abc" }, edited: at(1) };
  const editedAt = (minute) => anIssue(1, { events: [{ kind: "edited", by: "ann", at: at(minute) }] });
  assert.equal(claimFor(memo, "abc", editedAt(1)), memo.claim);
  assert.equal(claimFor(memo, "abc", editedAt(2)), undefined);
  assert.equal(claimFor(memo, "other", editedAt(1)), undefined);
});
