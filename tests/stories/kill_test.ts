// KILL_POINTS is `all`, a pattern such as `after 40|before .*`, or how many to draw by KILL_SEED.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { PROJECT } from "../stage/environment.ts";
import { openStage } from "../stage/stage.ts";
import { drain } from "./support.ts";

const ARGS = ["--verify", "true", "--post-summary"];
const PRELOADS = ["fast_time", "kill_switch"].flatMap((name) => ["--preload", `${PROJECT}/tests/stage/${name}.ts`]);

/** An agent that finds its work done changes nothing. */
const writes = (file) => ({ bash: [`echo done > ${file} && git add -A && git commit -qm "Add ${file}"`] });

/** Drains two issues, the first of which needs a repair. With a `point`, it dies there and is started again. */
async function night(point = "") {
  const scriptOfFirst = [writes("one.txt")];
  await using stage = await openStage({
    issues: [{ number: 1 }, { number: 2 }],
    agent: { 1: scriptOfFirst, 2: [writes("two.txt")] },
    ci: "test ! -e one.txt || test -e mended.txt",
    maintainer: "squash",
  });
  // A kill may repeat any run, so it is the pull request, not the count of runs, that turns the script to the repair.
  stage.github.onRequest = ({ operation }) => {
    if (operation === "OpenPull") scriptOfFirst[0] = writes("mended.txt");
  };
  const env = { STAGE_KILL: point, STAGE_CALLS: join(stage.root, "calls") };
  const deno = ["deno", "run", "-A", "--no-check", "--config", `${PROJECT}/deno.json`, ...PRELOADS];
  const { code, stderr } = await stage.run([...deno, `${PROJECT}/main.ts`, "drain", ...ARGS], { env });
  // A night may need fewer calls than the one that was counted, and end before its point.
  assert.ok(code === 0 || (point && code === 137), stderr);
  const { issues, pulls, branches, runs, output = "" } = point ? await drain(stage, ARGS) : await stage.report();
  const kinds = (comments) => comments.map(({ body }) => /<!-- polako:(\w+)/.exec(body)[1]);
  return {
    state: {
      issues: issues.map(({ state, labels, comments }) => [state, ...labels, ...kinds(comments)].join()),
      pulls: pulls.map(({ head, state, comments }) => [head, state, ...kinds(comments)].join()),
      branches: Object.keys(branches).sort(),
      files: branches.main.files,
    },
    runs: runs.length,
    calls: Deno.readTextFileSync(env.STAGE_CALLS).trim().split("\n"),
    output: stderr + output,
  };
}

function pointsOf(calls) {
  const all = calls.flatMap((_, index) => ["before", "during", "after"].map((phase) => `${phase} ${index + 1}`));
  const wanted = Deno.env.get("KILL_POINTS") ?? "3";
  if (!/^\d+$/.test(wanted)) return all.filter((point) => wanted === "all" || new RegExp(`^(${wanted})$`).test(point));
  const lot = (point) => createHash("sha256").update(`${Deno.env.get("KILL_SEED") ?? 1} ${point}`).digest("hex");
  return all.sort((a, b) => lot(a).localeCompare(lot(b))).slice(0, Number(wanted));
}

Deno.test("rule 2: killed at any call of another program, a drain starts again and ends in the same state", async (t) => {
  const whole = await night();
  assert.deepEqual(whole.state, {
    issues: ["closed", "closed"],
    pulls: ["issue-1,merged,repair,summary", "issue-2,merged,summary"],
    branches: ["issue-1", "issue-2", "main"],
    files: ["README.md", "mended.txt", "one.txt", "two.txt"],
  }, whole.output);
  for (const point of pointsOf(whole.calls)) {
    await t.step(`${point} of ${whole.calls.length}: ${whole.calls[point.split(" ")[1] - 1]}`, async () => {
      const { state, runs, output } = await night(point);
      assert.deepEqual(state, whole.state, `${JSON.stringify(state)}\n${output}`);
      assert.ok(runs <= whole.runs + 1, `Only the run that was cut off may be paid twice.\n${output}`);
    });
  }
});
