import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname } from "node:path";
import {
  aProposal,
  assertMatches,
  builtBy,
  byIssue,
  COMMIT,
  drain,
  issuesUpTo,
  numbered,
  openBacklog,
  polako,
  sh,
  stateOf,
  workspaceOf,
} from "./support.ts";

const drainNow = (stage, build, ...args) => drain(stage, ["--no-wait", ...builtBy(build), ...args]);
const commit = (name) => `echo ${name} > ${name} && git add ${name} && git commit -qm ${name}`;
/** Runs a script in a person's own clone of origin. */
const byHand = (stage, script) =>
  sh(stage, `rm -rf ~/theirs; git clone -q "$(git remote get-url origin)" ~/theirs; cd ~/theirs; ${script}`);
const everPushed = (stage) => sh(stage, `git -C ${stage.remote} log --branches -m --name-only --format=`);
const ASKED = `printf '%s' '{"type":"result","structured_output":{"outcome":"question","summary":"Which?"}}'`;
const TOLD = `$(grep -o 'git merge --no-edit [a-z0-9/]*' "$POLAKO_PROMPT_FILE" | head -n 1)`;

Deno.test("rule 20: an edit inside a person's merge survives a restack, and an agent that rebases it away is sent back", async () => {
  await using stage = await openBacklog({ issues: [{ number: 1 }, { number: 2, blockedBy: [1] }] });
  const build = `${byIssue({ 1: commit("leak") })}; ${COMMIT}`;
  await polako(stage, ["batch", "1", "2", "--integration=false", "--ci-timeout", "0", ...builtBy(build)]);
  // A merge would keep what was purged from the blocker, so this once a person's commit is replayed.
  stage.github.push("issue-2", { theirs: "" });
  stage.github.push("issue-1", { "issue-1.txt": "Clean\n" }, { from: "main" });
  assert.ok((await drainNow(stage, "exit 1")).branches["issue-2"].files.includes("theirs"));
  assert.doesNotMatch(await everPushed(stage), /leak/);

  // The blocker changes again what the dependant has, so a plain merge of its squash would conflict.
  stage.github.push("issue-1", { "issue-1.txt": "Reworded\n" });
  stage.github.push("main", { "other.txt": "" });
  await byHand(
    stage,
    "git switch -q issue-2; git merge -q --no-commit main; touch fix; git add fix; git commit -qm Merge; git push -q",
  );
  const theirs = await sh(stage, "git -C ~/theirs rev-parse HEAD");
  stage.github.merge(3, "squash");
  const restacked = await drainNow(stage, "exit 1");
  assert.match(numbered(restacked, 4).comments.map(({ body }) => body).join(), /rebased this.*merged the base into/s);
  assert.deepEqual([numbered(restacked, 4).base, stage.github.file("issue-2", "issue-1.txt")], ["main", "Reworded\n"]);

  stage.github.push("main", { "issue-2.txt": "In the way\n" });
  const mended = await drainNow(
    stage,
    `case $POLAKO_ATTEMPT in
    1) git rebase -X theirs origin/main ;;
    2) $(grep -o 'git reset --hard [0-9a-f]*' "$POLAKO_PROMPT_FILE"); ${TOLD}; echo Both > issue-2.txt; git commit -qam Merge ;;
  esac`,
  );
  assert.match(mended.stderr, /lacks commits that a person pushed/);
  assert.deepEqual(["fix", "issue-2.txt"].map((path) => stage.github.file("issue-2", path)), ["", "Both\n"]);
  await sh(stage, `git -C ${stage.remote} merge-base --is-ancestor ${theirs} issue-2`);
});

Deno.test("rule 20: what a person left in a kept workspace outlives a new start, an emptied note, a merge and tidy", async () => {
  await using stage = await openBacklog({ issues: issuesUpTo(1) });
  await drainNow(stage, `echo notes > .gitignore; touch notes; ${COMMIT}`);
  stage.github.close(2);
  await drainNow(stage, "exit 1");
  await sh(
    stage,
    `cd ${workspaceOf(stage, 1)}
    git switch -q main; ${commit("on-main")}; git switch -qc idea issue-1; ${commit("on-a-branch")}
    touch stashed; git stash -qu; git switch -q --detach issue-1; git commit -q --amend -m Other; ${
      commit("detached")
    }; touch uncommitted
    git init -q cloned; touch cloned/own private; echo private >> .git/info/exclude
    : > ${stateOf(stage)}/aside/issue-1/note.json`,
  );
  stage.github.unlabel(1, "needs-human");
  stage.github.push("main", { later: "" });
  const again = await drainNow(stage, COMMIT);
  assert.deepEqual(again.branches["issue-1"].files, ["README.md", "issue-1.txt", "later"]);
  stage.github.merge(3, "squash");
  assert.match((await drainNow(stage, "exit 1")).stderr, /Keeping .*issue-1: .*a stash or a side branch/);
  await polako(stage, ["tidy", "--apply"]);
  const kept = await sh(
    stage,
    `for at in . ${workspaceOf(stage, 1)}; do git -C $at log --all -m --name-only --format=; done`,
  );
  assertMatches(kept, /^on-main$/m, /^on-a-branch$/m, /^stashed$/m, /^detached$/m, /^uncommitted$/m);
  assert.doesNotMatch(kept, /private/);
  await sh(stage, `cd ${workspaceOf(stage, 1)}; ls notes private cloned/own`);
});

Deno.test("rule 20: a commit that a person purged from the base or the branch is not published again, even in mid-run", async () => {
  await using stage = await openBacklog({ issues: issuesUpTo(2) });
  const { github } = stage;
  const clean = await sh(stage, "git rev-parse HEAD");
  github.push("issue-1", { "leak-on-branch": "" });
  await drainNow(stage, `${COMMIT}; ${ASKED}`, "--skip", "2");
  github.deleteBranch("issue-1");
  github.comment(1, "That one.");
  github.push("main", { "leak-on-main": "" });
  // The last read before the push comes after the agent and the gate.
  github.onRequest = (_, phase) => {
    if (phase !== "before" || !existsSync(`${workspaceOf(stage, 1)}/leak-on-main`)) return;
    github.onRequest = undefined;
    github.push("main", { fine: "" }, { from: clean });
  };
  const report = await drainNow(stage, COMMIT, "--skip", "2");
  assertMatches(report.stderr, /never pushed are kept as refs\/polako\/kept\/issue-1/, /has changed on origin/);
  assert.deepEqual(report.branches["issue-1"].files, ["README.md", "fine", "issue-1.txt"]);
  assert.doesNotMatch(await everPushed(stage), /leak/);

  // Nor does a pull request keep it that a person has pushed to.
  github.push("issue-1", { theirs: "" });
  github.push("main", { "issue-1.txt": "In the way\n" }, { from: clean });
  const told = `$(grep -o 'git rebase --onto [0-9a-f ]*' "$POLAKO_PROMPT_FILE" | head -n 1) -X theirs`;
  const mended = await drainNow(stage, told, "--skip", "2");
  assert.deepEqual(mended.branches["issue-1"].files, ["README.md", "issue-1.txt", "theirs"]);
});

Deno.test("rule 20: a run ends when its issue is parked, its work is kept, and the next issue gets the config of that moment", async () => {
  await using stage = await openBacklog({
    issues: issuesUpTo(3),
    repo: { files: { ".gitignore": ".env\n", ".polako.jsonc": '{ "seed": [".env"] }' } },
  });
  await sh(stage, "echo API_TOKEN=made7up9old4Qz81Lm > .env");
  const build = byIssue({ 1: `${COMMIT}; touch at-work; sleep 600`, 2: "touch forbidden", 3: "cp .env copied" });
  const shift = stage.start(["polako", "drain", "--no-wait", "--attempts", "1", ...builtBy(`${build}; ${COMMIT}`)]);
  await stage.until(() => existsSync(`${workspaceOf(stage, 1)}/at-work`));
  await sh(stage, "echo API_TOKEN=made7up9new6Vx35Rk > .env");
  stage.github.push("main", { ".polako.jsonc": '{ "seed": [".env"], "verify": "test ! -e forbidden" }' });
  stage.github.label(1, "needs-human");
  const { code, stderr } = await shift.done;
  assert.equal(code, 0, stderr);
  assertMatches(stderr, /#1 withdrawn: it is parked/, /#2 parked \(retries_exhausted/, /#3 parked \(secret/);
  const report = await stage.report();
  assert.deepEqual([Object.keys(report.branches), numbered(report, 1).comments], [["main"], []]);
  await sh(stage, `cd ${workspaceOf(stage, 1)}; test -e at-work; git cat-file -e HEAD:issue-1.txt`);
});

Deno.test("after a push is refused for its content, unparking lets the agent rewrite the history", async () => {
  const rejectPush = { match: "^dump$", message: "File dump exceeds the file size limit" };
  await using stage = await openBacklog({ issues: issuesUpTo(1), repo: { rejectPush } });
  const build = `if grep -q 'exceeds the file size' "$POLAKO_PROMPT_FILE"
    then git rm -q dump; $(grep -o 'git reset --soft [0-9a-f]*' "$POLAKO_PROMPT_FILE"); else touch dump; fi; ${COMMIT}`;
  assert.match((await drainNow(stage, build)).stderr, /parked \(push_refused/);
  stage.github.unlabel(1, "needs-human");
  assert.equal(numbered(await drainNow(stage, build), 2).draft, false);
  assert.doesNotMatch(await everPushed(stage), /dump/);
});

Deno.test("a conflict that an agent left with its markers is not taken for git's own clean merge by the next repair", async () => {
  await using stage = await openBacklog({
    issues: issuesUpTo(1),
    pulls: [{ head: "issue-1", files: { "tests/a.txt": "ours\n" } }],
  });
  stage.github.push("main", { "tests/a.txt": "theirs\n" });
  const report = await drainNow(
    stage,
    "git merge origin/main; git commit -qam Merge; true",
    "--attempts",
    "1",
    "--retries",
    "2",
  );
  assert.deepEqual([numbered(report, 1).labels, stage.github.file("issue-1", "tests/a.txt")], [
    ["needs-human"],
    "ours\n",
  ]);
});

Deno.test("rule 20: app lands nothing that was closed, disputed or purged from the landing branch while its gate ran", async () => {
  const criteria = [1, 2, 3].map((n) => `- [ ] **A${n}** — file ${n}\n  \`test -f issue-${n}.txt\`\n`).join("");
  const proposals = [{ output: { proposals: [1, 2, 3].map((n) => aProposal(`p${n}`, { body: `Meets A${n}.` })) } }];
  await using stage = await openBacklog({
    repo: { files: { "docs/spec.md": `## Milestone 1 — start\n\n${criteria}` } },
    agent: { wave: proposals, preflight: proposals },
  });
  const { github } = stage;
  await sh(stage, `git -C ${stage.remote} tag polako-spec main`);
  github.push("dev", { leak: "" });
  const together =
    "test -e issue-1.txt && test -e issue-2.txt || exit 0; touch gating; until test -e go; do sleep 0.1; done";
  const app = stage.start(["polako", "app", "-w", "1", "--verify", together, ...builtBy()]);
  const gate = dirname(await stage.until(() => globSync(`${stateOf(stage)}/workspaces/*/gating`)[0], 120_000));
  github.close(4);
  github.review(5, { event: "comment", body: "Rename the file first." });
  github.push("dev", { fine: "" }, { from: "main" });
  await sh(stage, `touch ${gate}/go`);
  assertMatches(
    (await app.done).stdout,
    /#4 was merged or closed/,
    /#5 has feedback/,
    /#6 did not land: it holds commits that were removed/,
  );
  assert.deepEqual((await stage.report()).branches.dev.files, ["docs/spec.md", "fine"]);
});

Deno.test("a batch on another base heeds a gate that is pushed to the default branch meanwhile", async () => {
  await using stage = await openBacklog({ issues: issuesUpTo(2) });
  stage.github.push("dev", { "dev.txt": "" });
  stage.github.onRequest = ({ fields }) => {
    if (!fields.includes("addLabelsToLabelable")) return;
    stage.github.onRequest = undefined;
    stage.github.push("main", { ".polako.jsonc": '{ "verify": "test ! -e issue-2.txt" }' });
  };
  const flags = ["-j", "1", "--base", "dev", "--attempts", "1", "--integration=false", "--ci-timeout", "0"];
  const { stderr } = await stage.run(["polako", "batch", "1", "2", ...flags, ...builtBy()]);
  assert.match(stderr, /#2 parked \(retries_exhausted/);
});

Deno.test("rule 20: a workspace whose note is lost does not bring back a commit that was purged from the base", async () => {
  await using stage = await openBacklog({ issues: issuesUpTo(1) });
  const clean = await sh(stage, "git rev-parse HEAD");
  stage.github.push("main", { leak: "" });
  await drainNow(stage, `${COMMIT}; ${ASKED}`);
  await sh(stage, `: > ${stateOf(stage)}/aside/issue-1/note.json`);
  stage.github.push("main", { fine: "" }, { from: clean });
  stage.github.comment(1, "That one.");
  assert.equal((await drainNow(stage, COMMIT)).pulls.length, 1);
  assert.doesNotMatch(await everPushed(stage), /leak/);
});
