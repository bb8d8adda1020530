import assert from "node:assert/strict";
import { pullBody } from "../../lib/core/wording/posts.ts";
import { builtBy, drain, holdLook, issuesUpTo, numbered, openBacklog, openNight, polako, sh } from "./support.ts";

/** Two commits, the second changing the line that its blocker wrote: replaying a squashed blocker would conflict. */
const BUILD = builtBy(
  'for step in a b; do echo "$POLAKO_ISSUE$step" | tee shared.txt > "issue-$POLAKO_ISSUE.txt"; git add -A; git commit -qm "$POLAKO_ISSUE$step"; done',
);
const FLAGS = ["--verify", "true", ...BUILD];
const openPull = ({ pulls }, issue) => pulls.find(({ head, state }) => head === `issue-${issue}` && state === "open");

/** Issues of which each is blocked by the one before it. */
const chainOf = (length) =>
  issuesUpTo(length).map(({ number }) => ({
    number,
    title: `Task ${number}`,
    labels: ["ready-for-agent"],
    blockedBy: number > 1 ? [number - 1] : [],
  }));

/** Opens the pull requests that a batch of `BUILD` leaves for a chain of three. */
async function seedStack(stage) {
  const { github } = stage;
  let [base, from, pull] = ["main", (await stage.report()).branches.main.sha];
  for (const issue of [1, 2, 3]) {
    const head = `issue-${issue}`;
    const add = (message, from) =>
      github.push(head, { "shared.txt": `${message}\n`, [`${head}.txt`]: `${message}\n` }, { message, from });
    const commit = add(`${issue}b`, add(`${issue}a`, from));
    const stack = pull && { parents: [{ issue: issue - 1, commit: from }], from, pulls: [pull] };
    const body = pullBody(undefined, { issue, commit, own: from, stack }, { values: [], paths: [] });
    github.label(issue, "in-review");
    [base, from, pull] = [head, commit, github.openPull({ head, base, title: `Task ${issue}`, body })];
  }
}

/** Each open pull request's base and own commits. */
async function shown(stage, report) {
  const own = ({ base, head }) =>
    sh(stage, `git -C ${stage.remote} log --reverse --format=%s ${base}..${head} | xargs`);
  return await Promise.all(
    report.pulls.filter(({ state }) => state === "open").map(async (pull) => `${pull.base}: ${await own(pull)}`),
  );
}

Deno.test("a stack survives a squash, then a rebase whose branch is deleted by hand, with no agent and no park", async () => {
  await using stage = await openNight({ repo: { ciBranches: ["main"] }, ci: "true", issues: chainOf(3) });
  const { pulls } = await polako(stage, ["batch", "--integration=false", "--ci-timeout", "1s", ...FLAGS]);
  assert.deepEqual(pulls.map(({ number, base }) => `${number} on ${base}`), [
    "4 on main",
    "5 on issue-1",
    "6 on issue-2",
  ]);
  const hasCi = (report, pull) => numbered(report, pull).checks.some(({ name }) => name === "ci");
  assert.ok(!hasCi(await stage.report(), 5));
  stage.github.merge(4, "squash");
  let morning = await drain(stage, ["--no-wait", ...FLAGS]);
  // CI that is only for main runs on a push, so the pull request has to be retargeted before that.
  await stage.until((report) => hasCi(report, 5));
  assert.deepEqual(await shown(stage, morning), ["main: 2a 2b", "issue-2: 3a 3b"]);
  assert.doesNotMatch(numbered(morning, 5).body, /Stack:/);
  assert.match(numbered(morning, 5).body, new RegExp(`passed on ${numbered(morning, 5).sha.slice(0, 7)}`));
  assert.match(numbered(morning, 6).body, /Stack: on top of #5/);

  stage.github.merge(5, "rebase", { deleteBranch: true });
  assert.equal(numbered(await stage.report(), 6).state, "closed");
  morning = await drain(stage, ["--no-wait", ...FLAGS]);
  assert.deepEqual(await shown(stage, morning), ["main: 3a 3b"]);
  assert.match(openPull(morning, 3).body, /^Replaces #6[^]*Closes #3/m);
  assert.deepEqual(morning.issues.map(({ state, labels }) => [state, labels.includes("needs-human")]), [
    ["closed", false],
    ["closed", false],
    ["open", false],
  ]);
});

Deno.test("a pull request that GitHub retargeted is still brought up to date, and one merged into its blocker is not yet delivered", async () => {
  await using stage = await openBacklog({ repo: { deleteBranchOnMerge: true }, issues: chainOf(3) });
  await seedStack(stage);
  stage.github.merge(6, "squash");
  stage.github.merge(4, "merge");
  let morning = await drain(stage, ["--no-wait", "--label", "ready-for-agent", ...BUILD]);
  assert.deepEqual(await shown(stage, morning), [
    "main: 2a 2b Task 3 (#6) Merge remote-tracking branch origin/main into issue-2",
  ]);
  assert.equal(numbered(morning, 3).state, "open");

  stage.github.merge(5, "squash");
  morning = await drain(stage, ["--no-wait", "--label", "ready-for-agent", ...BUILD]);
  assert.ok(morning.issues.every(({ state }) => state === "closed"));
  assert.equal(morning.pulls.length, 3);
});

Deno.test("a diamond on another base stays there, whatever the morning's --base, and a restack's conflict is the agent's", async () => {
  const issues = [[], [], [1, 2]].map((blockedBy, index) => ({ number: index + 1, title: "Task", blockedBy }));
  await using stage = await openNight({ issues });
  stage.github.push("release", { "release.txt": "" });
  const flags = ["--base", "release", "--integration=false", "--ci-timeout", "0", ...builtBy()];
  await polako(stage, ["batch", "1", "2", "3", ...flags]);
  stage.github.merge(4, "squash");
  stage.github.merge(5, "rebase");
  stage.github.push("release", { "issue-3.txt": "In the way\n" });
  const resolve = builtBy(`$(grep -o 'git rebase --onto [0-9a-f ]*' "$POLAKO_PROMPT_FILE" | head -n 1)
    echo Both > issue-3.txt; git add -A; GIT_EDITOR=true git rebase --continue`);
  const morning = await drain(stage, ["--no-wait", "--verify", "true", ...resolve]);
  assert.deepEqual(await shown(stage, morning), ["release: Work on 3"]);
  assert.equal(stage.github.file("issue-3", "issue-3.txt"), "Both\n");
});

Deno.test("a dependant whose blocker is squashed and deleted while it is being built lands on the base", async () => {
  await using stage = await openBacklog({ issues: chainOf(2) });
  let opened = 0;
  stage.github.onRequest = (request, phase) => {
    if (phase === "before" && request.fields.includes("createPullRequest") && ++opened === 2) {
      stage.github.merge(3, "squash", { deleteBranch: true });
    }
    return holdLook(request, phase);
  };
  const night = await polako(stage, ["batch", "--integration=false", ...BUILD]);
  assert.deepEqual(await shown(stage, night), ["main: 2a 2b"]);
});

Deno.test("a replacement is a draft if the agent that had to mend it ended abnormally", async () => {
  await using stage = await openBacklog({
    issues: chainOf(2),
    pulls: [{ head: "issue-1", body: "Closes #1" }, { head: "issue-2", base: "issue-1", files: { bug: "" } }],
  });
  stage.github.merge(3, "squash", { deleteBranch: true });
  const uncommitted = builtBy("mv bug mended");
  const morning = await drain(stage, ["--no-wait", "--verify", "test ! -e bug", ...uncommitted]);
  const { draft, body } = openPull(morning, 2);
  assert.equal(draft, true);
  assert.match(body, /^\*\*Doubted\*\* .* because the agent left changes uncommitted[^]*Replaces #4/);
});
