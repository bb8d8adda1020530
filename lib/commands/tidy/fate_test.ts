import assert from "node:assert/strict";
import { anIssue, aPolicy, aPull, aSnapshot, at } from "../../../tests/fixtures.ts";
import { fateOfIssue } from "./fate.ts";

const fate = (issues, ...pulls) => fateOfIssue(2, aSnapshot({ issues, pulls }), aPolicy()).kind;
const merged = aPull(2, { state: "merged" });

Deno.test("a merge finishes an issue, unless a person has parked or reopened it", () => {
  assert.deepEqual([fate([], merged), fate([anIssue(2)], merged)], ["merged", "merged"]);
  assert.equal(fate([anIssue(2, { labels: ["Needs-Human"] })], merged), "unfinished");
  assert.equal(fate([anIssue(2, { events: [{ kind: "reopened", by: "ada", at: at(20) }] })], merged), "unfinished");
});

Deno.test("work that was merged into a stack is finished only when the stack is", () => {
  const stacked = { ...merged, base: "issue-1" };
  assert.equal(fate([], stacked, aPull(1)), "unfinished");
  assert.equal(fate([], stacked, aPull(1, { state: "closed" })), "unfinished");
  assert.equal(fate([], stacked, aPull(1, { state: "merged" })), "merged");
});

Deno.test("without a pull request, only a closed issue is over", () => {
  assert.deepEqual([fate([anIssue(2)]), fate([])], ["unfinished", "closed"]);
});
