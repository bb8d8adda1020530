import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { BATCH_WORKFLOW, DRAIN_WORKFLOW, workflows } from "../../lib/commands/setup/workflows.ts";
import { run } from "../../lib/base/system/process.ts";
import { which } from "../../lib/base/system/which.ts";
import { openStage } from "../stage/stage.ts";
import { assertMatches, COMMIT, holdLook, numbered, openBacklog, polako, sh, stateOf } from "./support.ts";

const FILES = workflows("main", [], ["claude", "codex"]);

/** The script of a workflow's step. */
function scriptOf(path, step) {
  const [, inline, block] = new RegExp(`- name: ${step}\\n[^]*?run: (?:([^|].*)|\\|\\n((?: {10}.*\\n)+))`)
    .exec(FILES.get(path));
  return inline ?? block;
}

/** Runs a step as a job would: a new process in a new shallow clone, with an empty HOME. */
async function job(stage, script, more = {}) {
  const home = Deno.makeTempDirSync({ dir: stage.root });
  const [clone, output] = [join(home, "work"), `${home}.output`];
  await sh(stage, `git clone -q --depth 1 https://github.com/acme/app ${clone}; touch ${output}`);
  // A secret that is not set arrives empty.
  const env = { HOME: home, CI: "true", GITHUB_OUTPUT: output, CLAUDE_CODE_OAUTH_TOKEN: "", ...more };
  const { code, stdout, stderr } = await stage.run(["bash", "-ec", script], { cwd: clone, env });
  assert.equal(code, 0, stdout + stderr);
  return { text: stdout + stderr, output: Deno.readTextFileSync(output), home };
}

Deno.test({
  name: "the workflows are clean under actionlint, whatever the names in them",
  ignore: !which("actionlint"),
  async fn() {
    const odd = workflows("release/1.x", ['C++ "tests": [all]', "${{ github.actor }}", ".github/workflows/ci.yml"], []);
    for (const stdin of [...FILES.values(), odd.get(DRAIN_WORKFLOW)]) {
      const { code, stdout, stderr } = await run({ argv: ["actionlint", "-"], stdin, limit: 60_000 });
      assert.equal(code, 0, stdout + stderr);
    }
  },
});

Deno.test("no script holds an expression, and only a job that runs no code of the project's may write", () => {
  for (const text of FILES.values()) {
    const scripts = text.match(/^ {8}run: .*\n(?: {10}.*\n)*/gm);
    assert.equal(scripts.length, text.match(/^ *(- )?run:/gm).length);
    assert.doesNotMatch(scripts.join(""), /\$\{\{/);
    assert.deepEqual(text.match(/uses: .*/g).filter((line) => !/@v\d+$/.test(line)), []);
    assert.match(text, /^permissions:/m);
    assert.doesNotMatch(text.replace(/^ {2}wake:[^]*?\n\n/m, ""), /: write|pull_request_target/);
    assert.match(text, /concurrency: \{ group: polako, cancel-in-progress: false \}/);
  }
});

Deno.test("setup --actions proposes the workflows, and keeps the repository's own", async () => {
  const ci = "name: Tests\non: [push, pull_request]\n";
  await using stage = await openStage({
    repo: {
      files: { ".polako.jsonc": '{ "buildCmd": "true" }', ".github/workflows/ci.yml": ci, [BATCH_WORKFLOW]: "mine" },
    },
  });
  const looked = await polako(stage, ["setup", "--actions", "--json", "--agent", "codex", "--codex", "/opt/codex"]);
  const { rows, next } = JSON.parse(looked.stdout);
  assert.equal(next.at(-1).command, "polako drain --agent codex --codex /opt/codex");
  assert.doesNotMatch(JSON.stringify(rows), /opt\/codex/, "a path on one machine is not for the repository's config");
  assert.deepEqual([Object.keys(JSON.parse(looked.stdout).files), looked.pulls], [[DRAIN_WORKFLOW], []]);
  const { stdout } = await polako(stage, ["setup", "--actions", "--apply"]);
  assertMatches(stdout, /✓ actions +#1 proposes \.github\/workflows\/polako\.yml/, /start no CI.*\n.*set POLAKO_TOKEN/);
  const file = (path) => stage.github.file("polako-setup", path);
  assert.match(file(DRAIN_WORKFLOW), /^ {2}workflow_run: \{ workflows: \["Tests"\]/m);
  assert.deepEqual([file(".github/workflows/ci.yml"), file(BATCH_WORKFLOW)], [ci, "mine"]);
});

Deno.test("a backlog drains when every step is a new process, in a new shallow clone, with an empty HOME", async () => {
  await using stage = await openBacklog({
    repo: { files: { ".polako.jsonc": '{ "verify": "test -f history.txt" }' } },
    issues: [{ number: 1 }, { number: 2, blockedBy: [1] }],
    agent: {
      1: [{ bash: [COMMIT] }, { bash: ["touch fixed && git add -A && git commit -qm Fix"] }],
      2: [{ output: { outcome: "question", summary: "Which colour?" } }, { bash: [COMMIT] }],
    },
  });
  stage.github.push("main", { "history.txt": "so that a clone of depth 1 lacks a commit" });
  const step = async (expected) => assert.match((await job(stage, scriptOf(DRAIN_WORKFLOW, "Drain"))).text, expected);
  await step(/would wait for the merge of #3/);
  stage.github.status(3, "ci", "failure");
  await step(/would wait for the merge of #3/);
  stage.github.merge(3, "squash");
  await step(/would wait for an answer on #2/);
  stage.github.comment(2, "Blue.");
  await step(/would wait for the merge of #4/);
  stage.github.merge(4, "squash");
  await step(/the backlog is clear/);

  const report = await stage.report();
  assert.deepEqual(report.issues.map(({ state }) => state), ["closed", "closed"]);
  assert.deepEqual(report.runs.map(({ key }) => key), ["1", "1", "2", "2"]);
  assert.match(report.runs[3].prompt, /Blue\./);
  assert.deepEqual([numbered(report, 4).merged, report.gaps], [true, []]);
});

Deno.test("matrix jobs run side by side, and none takes another's issues", async () => {
  const labels = ["ready-for-agent"];
  await using stage = await openBacklog({
    repo: { files: { ".polako.jsonc": JSON.stringify({ buildCmd: COMMIT, verify: "true" }) } },
    issues: [{ number: 1, labels }, { number: 2, labels }, { number: 3, labels, blockedBy: [1] }, { number: 4 }],
    ci: "true",
  });
  const { output } = await job(stage, scriptOf(BATCH_WORKFLOW, "Plan"), { ANTHROPIC_API_KEY: "" });
  const chains = JSON.parse(output.replace("chains=", ""));
  assert.deepEqual(chains, ["1 3", "2"]);

  // No pull request opens until both jobs have one to open, so they cannot pass by taking turns.
  const [both, opening] = [Promise.withResolvers(), new Set()];
  stage.github.onRequest = (request, phase) => {
    if (!request.fields.includes("createPullRequest")) return holdLook(request, phase);
    if (opening.add(request).size === 2) both.resolve();
    return both.promise;
  };
  const jobs = await Promise.all(
    chains.map((CHAIN) => job(stage, scriptOf(BATCH_WORKFLOW, "Work the chain"), { CHAIN })),
  );
  const worked = jobs.map((done) => readdirSync(join(stateOf(done), "workspaces")).sort());
  assert.deepEqual(worked, [["issue-1", "issue-3"], ["issue-2"]]);
  const { pulls, gaps } = await stage.report();
  assert.deepEqual(pulls.map(({ head, base }) => `${head} on ${base}`).sort(), [
    "issue-1 on main",
    "issue-2 on main",
    "issue-3 on issue-1",
  ]);
  assert.deepEqual(gaps, []);
});
