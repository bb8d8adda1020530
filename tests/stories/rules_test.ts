// A repository with rules, awkward CI and a large backlog.
import assert from "node:assert/strict";
import { assertMatches, builtBy, drain, issuesUpTo, openBacklog, polako, wrapGh, writeProgram } from "./support.ts";

const ONE = { issues: [{ number: 1 }], pulls: [{ number: 2, head: "issue-1" }] };
const drainNow = (stage, ...args) => drain(stage, ["--no-wait", ...builtBy(), ...args]);
const advice = async (stage) =>
  JSON.parse((await polako(stage, ["status", "--json"])).stdout).needsYou.map(({ text }) => text).join();

Deno.test("a pull request is ready only when GitHub would merge it but for an approval", async () => {
  const checks = {
    required_status_checks: [{ context: "ci" }, { context: "docs" }],
    strict_required_status_checks_policy: true,
  };
  const reviews = { required_approving_review_count: 1, required_review_thread_resolution: true };
  const rules = [{ type: "required_status_checks", parameters: checks }, { type: "pull_request", parameters: reviews }];
  await using stage = await openBacklog({ ...ONE, repo: { rules, slowMergeability: true, stray401: 7 } });
  const { github } = stage;
  const pass = (...names) => names.forEach((name) => github.check(2, name, "success"));
  pass("ci");
  assert.equal(await advice(stage), "Look at #2: required checks have not reported: docs");
  pass("docs");
  assert.equal(await advice(stage), "Review and merge #2: checks pass");

  github.push("main", { "later.txt": "x" });
  const { stderr, branches } = await drainNow(stage);
  assertMatches(stderr, /A merge takes 2 checks \(ci, docs\)/, /repairing #2: it has to be up to date/);
  assert.deepEqual(branches["issue-1"].files, ["README.md", "later.txt", "pull-2.txt"]);
  pass("ci", "docs");
  github.as("stranger").review(2, { comments: [{ path: "pull-2.txt", body: "Why?" }] });
  assert.match(await advice(stage), /^Look at #2: .*checks pass, but its review threads have to be resolved/);
});

Deno.test("a workflow that never started is not green, and a queued pull request is left alone", async () => {
  for (
    const [fineGrained, ciNeverStarts, why] of [[undefined, "startup_failure", "did not start"], [
      ["actions", "statuses"],
      "action_required",
      "needs approval to run",
    ]]
  ) {
    await using stage = await openBacklog({ ...ONE, ci: "true", repo: { ciNeverStarts, fineGrained } });
    stage.github.status(2, "preview", "success");
    assert.equal(await advice(stage), `Look at #2: checks wait for a human: CI (${why})`);
  }
  await using skipped = await openBacklog({ ...ONE, ci: "true", repo: { ciBranches: ["release"] } });
  const shift = skipped.start(["polako", "drain", ...builtBy()]);
  await shift.waitFor(/CI did not run/);
  shift.killGroup();

  await using stage = await openBacklog({ ...ONE, repo: { rules: [{ type: "merge_queue" }] } });
  stage.github.comment(2, "Rename it, please.");
  stage.github.enqueue(2);
  assert.match((await drainNow(stage)).stdout, /it is in the merge queue/);
});

Deno.test("a rule that would refuse every push, or too old a tool, stops the shift before anything is paid for", async () => {
  const rules = ["required_signatures", "non_fast_forward", "required_status_checks"]
    .map((type) => ({ type, branches: "issue-*", parameters: { do_not_enforce_on_create: false } }));
  await using stage = await openBacklog({ issues: [{ number: 1 }], repo: { rules } });
  const refused = await drain(stage, builtBy(), { code: 1 });
  assert.match(
    refused.stderr,
    /A rule on issue-1 takes only signed commits.*\n *Set commit.gpgsign[^]*have passed checks/,
  );
  writeProgram(stage, "claude", "echo '2.1.99 (Claude Code)'");
  wrapGh(stage, `[ "$1" = --version ] || exec "$gh" "$@"; echo gh version 2.9.0`);
  const { stderr } = await drain(stage, [], { code: 1 });
  assert.match(stderr, /gh 2.9.0 is too old[^]*Claude Code 2.1.99 is too old.*\n *Run claude update/);
});

Deno.test("with a gate label, 10,000 other issues cost a few requests, and still count as blockers and epics", async () => {
  const issues = issuesUpTo(10_000), labels = ["ready"];
  Object.assign(issues[9_000], { labels, body: "Blocked by #5000" });
  Object.assign(issues[9_001], { labels });
  Object.assign(issues[9_002], { labels });
  Object.assign(issues[6_000], { subIssues: [9_002], blockedBy: [7_000] });
  Object.assign(issues[8_000], { subIssues: [9_003] });
  // A task list in a task list holds #9000 back, and a chain of mere mentions is not followed.
  Object.assign(issues[8_999], { labels });
  Object.assign(issues[3_000], { body: "- [ ] #9000" });
  Object.assign(issues[3_001], { body: "- [ ] #3001", blockedBy: [7_000] });
  for (let at = 4_000; at < 4_009; at++) issues[at].body = `See #${at === 4_000 ? 9_003 : at}`;
  await using stage = await openBacklog({ issues, maintainer: "merge", repo: { listLag: 300 } });
  const preview = await drain(stage, ["--dry-run", "--label", "ready"]);
  assert.match(preview.output, /work on #9003/);
  assert.ok(preview.requests.length <= 6, `${preview.requests.length} requests`);
  const { issues: after, pulls } = await drain(stage, ["--label", "ready", ...builtBy()]);
  assert.deepEqual(pulls.map(({ head }) => head), ["issue-9003"]);
  assert.deepEqual(after.filter(({ state }) => state === "closed").map(({ number }) => number), [8_001, 9_003]);
});
