import assert from "node:assert/strict";
import { judge } from "./judge.ts";

const ruled = (ending, more = {}) => judge({ ending, moved: false, rescued: false, denied: [], ...more });
const says = (outcome, summary = "") => ({ kind: "finished", output: { outcome, summary } });

Deno.test("work that ended abnormally is gated as a draft that says why, and no work at all is never already done", () => {
  const reasons = {
    crashed: /crashed/,
    stalled: /stalled/,
    out_of_time: /time/,
    out_of_money: /cost/,
    refused: /refusal/,
    silent: /verdict/,
  };
  for (const [kind, why] of Object.entries(reasons)) {
    assert.match(ruled({ kind }, { moved: true }).claim.draft, why);
    assert.equal(ruled({ kind }).kind, "park");
  }
  assert.match(ruled(says("done"), { moved: true, rescued: true }).claim.draft, /rescued/);
  assert.equal(ruled(says("done"), { moved: true }).claim.draft, undefined);
  assert.equal(ruled(says("done")).kind, "unmoved");
});

Deno.test("a denial is blamed only when it is the cause, and its grant is named either way", () => {
  const parkFor = (summary) => ruled(says("blocked", summary), { denied: ["Bash(bazel:*)"] }).park;
  assert.equal(parkFor("I may not run Bazel.").category, "permission_refused");
  assert.equal(parkFor("git authentication failed.").category, "blocked");
  assert.match(parkFor("git authentication failed.").todo, /--add-tools 'Bash\(bazel:\*\)'/);
});
