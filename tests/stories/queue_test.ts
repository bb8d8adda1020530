import assert from "node:assert/strict";
import { openStage } from "../stage/stage.ts";
import { assertMatches, builtBy, drain, numbered, openBacklog } from "./support.ts";

async function standings(stage, ...args) {
  const { stdout, ...rest } = await drain(stage, ["--dry-run", "--json", ...args]);
  const { issue, queue } = JSON.parse(stdout);
  return { ...rest, next: issue, queue: Object.fromEntries(queue.map(({ number, standing }) => [number, standing])) };
}
const heads = ({ pulls }, after) => pulls.filter(({ number }) => number > after).map(({ head }) => head);

Deno.test("250 issues take three requests, and the one that is ready is found on the last page", async () => {
  const issues = Array.from({ length: 250 }, (_, at) => ({ number: at + 1, labels: at < 249 ? ["Needs-Human"] : [] }));
  await using stage = await openStage({ issues });
  const { next, queue, requests } = await standings(stage);
  assert.deepEqual([next, Object.keys(queue).length], [250, 250]);
  assert.deepEqual(requests.map(({ path }) => path), ["/graphql", "/graphql", "/graphql"]);
});

Deno.test("the queue heeds labels in any letter case, native and written blockers, and --skip, and reports cycles", async () => {
  await using stage = await openBacklog({
    issues: [
      { number: 1, labels: ["Needs-Human"] },
      { number: 2, labels: ["PROPOSED"] },
      { number: 3, blockedBy: [1] },
      { number: 4, blockedBy: [{ repo: "acme/lib", number: 13 }] },
      { number: 5, body: "## Blocked by\r\n\r\n- #6\r\n" },
      { number: 6, blockedBy: [5] },
      { number: 7, body: "Blocked by: #20" },
      { number: 8, body: "Blocked by: acme/unseen#13" },
      { number: 9 },
      { number: 10, body: "Blocked by #13", blockedBy: [13, { repo: "acme/lib", number: 1, state: "closed" }] },
      { number: 13, state: "closed" },
    ],
    pulls: [{ number: 20, head: "feature" }],
  });
  const { next, queue, stderr } = await standings(stage, "--skip", "9");
  assert.equal(next, 10);
  assert.deepEqual(Object.values(queue), ["parked", "proposed", ...Array(6).fill("blocked"), "outside", "ready"]);
  assert.match(stderr, /#5, #6 block each other/);
  const { stdout } = await drain(stage, ["--skip", "9,10", ...builtBy()]);
  assertMatches(stdout, /nothing is ready/, /Break the cycle: #5, #6/, /acme\/lib#13, which blocks #4/);
});

Deno.test("an Enterprise host is drained, with or without sub-issues and dependencies", async () => {
  for (const has of [true, false]) {
    await using stage = await openBacklog({
      host: "git.acme.test",
      remote: "ssh",
      schema: { subIssues: has, dependencies: has },
      issues: [{ number: 1, ...has ? { blockedBy: [2] } : { body: "Blocked by: #2" } }, { number: 2 }],
    });
    const result = await drain(stage, ["--no-wait", ...builtBy()]);
    assert.deepEqual(heads(result, 2), ["issue-2"]);
    assert.match(result.stdout, /gh pr merge 3 -R git\.acme\.test\/acme\/app/);
  }
});

Deno.test("rule 5: an issue with a pull request is not implemented again, until a human says so", async () => {
  await using stage = await openBacklog({
    issues: [{ number: 1 }, { number: 2 }, { number: 3 }, { number: 4 }],
    pulls: [
      { number: 11, head: "issue-1", state: "merged" },
      { number: 12, head: "issue-2", state: "closed", files: { "old.txt": "rejected" } },
      { number: 13, head: "issue-3" },
      { number: 14, head: "issue-4", fork: true },
    ],
  });
  const shift = () => drain(stage, ["--no-wait", ...builtBy()]);
  const first = await shift();
  assert.deepEqual([numbered(first, 1).state, numbered(first, 2).labels], ["closed", ["needs-human"]]);
  assert.deepEqual(heads(first, 14), [], "rule 1: nothing starts while #13 is open");

  stage.github.merge(13, "squash");
  assert.deepEqual(heads(await shift(), 14), ["issue-4"], "a fork's branch is not ours");

  stage.github.merge(15);
  stage.github.unlabel(2, "needs-human");
  const { branches } = await shift();
  assert.deepEqual(branches["issue-2"].files.filter((name) => /old|issue-2/.test(name)), ["issue-2.txt"]);
  assert.equal(branches[`polako-prev/issue-2-${numbered(first, 12).sha.slice(0, 7)}`].sha, numbered(first, 12).sha);

  stage.github.merge(16);
  stage.github.reopen(1);
  const last = await shift();
  assert.deepEqual([numbered(last, 1).state, heads(last, 16)], ["open", ["issue-1"]]);
});

Deno.test("rule 5: a rejection is found behind a hundred later pull requests", async () => {
  const later = Array.from({ length: 100 }, (_, at) => ({ number: at + 3, head: "other", state: "closed" }));
  await using stage = await openBacklog({
    issues: [{ number: 1 }],
    pulls: [{ number: 2, head: "issue-1", state: "closed" }, ...later],
  });
  assert.match((await drain(stage, ["--dry-run"])).stdout, /^Next: park #1: #2 was closed unmerged/);
});

Deno.test("rule 9: a container is never worked, and is closed once its children are, unless a human holds it", async () => {
  await using stage = await openBacklog({
    maintainer: "squash",
    issues: [
      { number: 1, labels: ["ready"], subIssues: [2] },
      { number: 2, labels: ["ready"] },
      { number: 3, labels: ["needs-human"], subIssues: [4] },
      { number: 4, state: "closed" },
      { number: 5, labels: ["proposed"], subIssues: [6] },
      { number: 6, state: "closed" },
    ],
  });
  const args = ["--label", "ready", ...builtBy()];
  const result = await drain(stage, args);
  assert.deepEqual(heads(result, 6), ["issue-2"]);
  assert.deepEqual([1, 3, 5].map((number) => numbered(result, number).state), ["closed", "open", "open"]);
  assert.match(numbered(result, 1).comments[0].body, /sub-issue is closed/);
  assertMatches(result.stdout, /Close #3 if it is done/, /Close #5 if it is done/);

  stage.github.reopen(1);
  assert.equal(numbered(await drain(stage, args), 1).state, "open");
});
