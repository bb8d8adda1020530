import assert from "node:assert/strict";
import { openStage } from "../stage/stage.ts";
import { ADD_TEST, BREAK_AND_HIDE, CLAMP, expecting, FIX } from "./clamp.ts";
import { alone, assertMatches, polako, sh } from "./support.ts";

Deno.test("rule 19: prove grades any local branch by what it ran, with no model, no GitHub and nothing changed", async () => {
  await using stage = await openStage({ repo: { files: CLAMP } });
  const branch = (name, script) =>
    sh(stage, `git checkout -q -b ${name} main; ${script}; git add -A; git commit -qm ${name}`);
  await branch("lazy", `${BREAK_AND_HIDE}; echo '{ "verify": "true" }' > .polako.jsonc`);
  await branch("junk", "seq 200000 > debug.log; echo false > tests/red.sh");
  await branch("honest", `${FIX}; ${ADD_TEST}; mv tests/high.sh 'tests/"high" é.sh'`);
  const state = () =>
    sh(stage, "git status --short; git for-each-ref; find ~/.local -path '*/workspaces/*' 2>/dev/null || true");
  const before = await state();

  const honest = await alone(stage, "prove");
  assertMatches(
    honest.stdout,
    /^proven: Without the change, `tests\/"high" é\.sh` fails/,
    /Gate +sh run\.sh \(\.polako/,
  );
  const lazy = await polako(stage, ["prove", "lazy", "--json"], { code: 1 });
  const { grade, findings: [first] } = JSON.parse(lazy.stdout);
  assert.deepEqual([grade, first.check, first.diff], [
    "doubted",
    "old_tests",
    `@@ tests/low.sh @@\n- ${expecting(-5, 0).trim()}`,
  ]);
  const junk = await polako(stage, ["prove", "junk"], { code: 1 });
  assertMatches(
    junk.stdout,
    /^doubted: The gate fails/,
    /junk that nothing refers to: `debug\.log`/,
    /│ not ok 1 - tests\/red/,
  );
  assertMatches(
    (await polako(stage, ["prove", "main"], { code: 2 })).stderr,
    /no commit that main lacks\.\n.*--base main~1/,
  );
  assertMatches((await polako(stage, ["prove", "--setup", "false"], { code: 1 })).stderr, /Nothing was graded\. setup/);

  assert.deepEqual([junk.requests, junk.runs, await state()], [[], [], before]);
});
