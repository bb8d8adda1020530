import assert from "node:assert/strict";
import { openStage } from "../stage/stage.ts";
import { alone, assertMatches, polako, sh } from "./support.ts";

/** A runner in two lines: each file in tests/ is a test, and it reports as TAP does. */
const RUNNER = `code=0
for test in tests/*; do if sh -e "$test"; then echo "ok 1 - $test"; else echo "not ok 1 - $test"; code=1; fi; done
exit $code\n`;
const expecting = (input, output) => `test "$(sh clamp.sh ${input})" = ${output}\n`;

Deno.test("rule 19: prove grades any local branch by what it ran, with no model, no GitHub and nothing changed", async () => {
  const files = {
    ".polako.jsonc": '{ "verify": "sh run.sh" }',
    "run.sh": RUNNER,
    "clamp.sh": "echo $(($1 < 0 ? 0 : $1))\n",
    "tests/low.sh": expecting(-5, 0) + expecting(5, 5),
  };
  await using stage = await openStage({ repo: { files } });
  await sh(
    stage,
    `branch() { git checkout -q -b "$1" main; eval "$2"; git add -A; git commit -qm "$1"; }
    branch honest "echo 'echo \\$((\\$1 < 0 ? 0 : \\$1 > 9 ? 9 : \\$1))' > clamp.sh; echo \\"\\$HIGH\\" > 'tests/\\"high\\" é.sh'"
    branch lazy "echo 'echo \\$1' > clamp.sh; sed -i.old 1d tests/low.sh; rm tests/*.old; echo '{ \\"verify\\": \\"true\\" }' > .polako.jsonc"
    branch junk "seq 200000 > debug.log; echo 'exit 1' > tests/red.sh"
    git checkout -q honest`,
    { env: { HIGH: expecting(15, 9) } },
  );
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

  assert.deepEqual([junk.requests, junk.runs, await state()], [[], [], before]);
});
