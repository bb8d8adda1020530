import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  builtBy,
  byIssue,
  COMMIT,
  drain,
  issuesUpTo,
  numbered,
  openBacklog,
  sh,
  stateOf,
  workspaceOf,
  writeProgram,
} from "./support.ts";

/** Elsewhere gates share a loopback, so nothing runs beside them. */
const ignore = Deno.build.os !== "linux" || navigator.hardwareConcurrency < 2;

Deno.test({
  name: "rule 19: a slow project's clones are set up early, and used only if they equal a fresh one",
  ignore,
  async fn() {
    const postinstall = "sleep 2; mkdir -p node_modules; cp word node_modules";
    const files = {
      ".gitignore": "node_modules\n",
      "word": "good\n",
      "package.json": JSON.stringify({ name: "app", scripts: { postinstall } }),
      "package-lock.json": JSON.stringify({ name: "app", lockfileVersion: 3, packages: { "": { name: "app" } } }),
    };
    await using stage = await openBacklog({ repo: { files }, issues: issuesUpTo(2), maintainer: "merge" });
    // #1 shows that npm makes equal clones. Those of #2 differ by the script, which needs no start of Node.
    const npm = await sh(stage, "command -v npm");
    writeProgram(stage, "npm", `${byIssue({ 2: `${postinstall}; exit` })}; exec ${npm} "$@"`);
    // Setup copies a tracked file, so the change of #2 shows only in a clone that is set up after it.
    const build = `test -e node_modules/word && ${byIssue({ 2: "echo bad > word" })} && ${COMMIT}`;
    const gate = 'echo "gated in ${PWD##*/}"; grep -q good node_modules/word && sleep 5';
    const flags = ["--setup", "npm ci --no-audit", "--verify", gate, "--attempts", "1"];
    const shift = await drain(stage, [...flags, ...builtBy(build)]);

    const [first, second] = (await sh(stage, "cat ~/.polako/logs/*/*.log")).split(/#1 merged/);
    assert.deepEqual(first.match(/gated in _[\w-]+/g), ["gated in _base", "gated in _spare-1"]);
    assert.match(first, /#2 setup/);
    assert.match(second, /gated in _gate-2/);
    assert.deepEqual(shift.pulls.map(({ head }) => head), ["issue-1"]);
    assert.deepEqual(numbered(shift, 2).labels, ["needs-human"]);
    assert.deepEqual(readdirSync(join(stateOf(stage), "workspaces")), ["issue-2"]);
  },
});

Deno.test("rule 20: an edit survives in a workspace that a killed shift had set up ahead", { ignore }, async () => {
  await using stage = await openBacklog({ repo: { files: { ".gitignore": "built\n" } }, issues: issuesUpTo(2) });
  const flags = ["--setup", "sleep 1; touch built", ...builtBy()];
  const shift = stage.start(["polako", "drain", ...flags]);
  await stage.until(({ pulls }) => pulls.length > 0 && existsSync(join(workspaceOf(stage, 2), "built")));
  shift.kill("SIGKILL");
  await shift.done;
  await sh(stage, `echo mine > ${workspaceOf(stage, 2)}/notes`);
  stage.github.merge(3, "squash");
  await drain(stage, ["--no-wait", ...flags]);
  await sh(stage, `git log --all --format= --name-only | grep -x notes`);
});

Deno.test(
  "rule 20: a workspace that was set up ahead keeps its stash once a repair has used it",
  { ignore },
  async () => {
    await using stage = await openBacklog({ repo: { files: { ".gitignore": "built\n" } }, issues: issuesUpTo(3) });
    const { github } = stage;
    const build = `${byIssue({ 2: "echo wip > wip; git stash -qu" })}; ${COMMIT}`;
    const shift = stage.start(["polako", "drain", "--setup", "sleep 1; touch built", ...builtBy(build)]);
    await stage.until(({ pulls }) => pulls.length > 0 && existsSync(join(workspaceOf(stage, 2), "built")));
    github.push("issue-2", { mine: "" });
    const pull = github.openPull({ head: "issue-2" });
    github.comment(pull, "Say it louder.");
    github.merge(4, "squash");
    await stage.until(() => github.file("issue-2", "issue-2.txt"));
    shift.kill("SIGINT");
    await shift.done;
    assert.match(await sh(stage, `git -C ${workspaceOf(stage, 2)} stash list`), /stash@/);
  },
);
