import assert from "node:assert/strict";
import { builtBy, COMMIT, drain, issuesUpTo, numbered, openBacklog, sh } from "./support.ts";

Deno.test("rule 18: a gate that passes only thanks to ignored files, new or altered, is red", async () => {
  await using stage = await openBacklog({
    repo: { files: { ".gitignore": "lib/\ndeps/\n" } },
    issues: issuesUpTo(3),
    maintainer: "merge",
  });
  const setup = "mkdir -p deps && echo 'test ! -e needs-lib || test -e lib/a' > deps/runner";
  const build = `case $POLAKO_ISSUE$POLAKO_ATTEMPT in
    11) mkdir lib; touch lib/a needs-lib ;;
    12) grep -q 'fresh clone' "$POLAKO_PROMPT_FILE" && git add -f lib/a ;;
    21) git rm -q lib/a; echo true > deps/runner; touch -t 200101010000 deps/runner ;;
  esac; ${COMMIT}`;
  const shift = await drain(stage, ["--setup", setup, "--verify", "sh deps/runner", ...builtBy(build)]);
  const gates = shift.stderr.match(/#\d gate \w+/g);
  assert.deepEqual(gates, ["#1 gate exits", "#1 gate passed", "#2 gate exits", "#2 gate exits", "#3 gate passed"]);
  assert.ok(shift.branches.main.files.includes("lib/a"));
  assert.deepEqual(numbered(shift, 2).labels, ["needs-human"]);
  // Where nothing ignored changed, the workspace is as good as a fresh clone, and setup is not run again.
  assert.equal(await sh(stage, "cat ~/.polako/logs/*/*.log | grep -c '#3 setup:'"), "1");
});

Deno.test("work that rewrites the base is parked as that, and not pushed", async () => {
  await using stage = await openBacklog({ issues: [{ number: 1, title: "Task" }] });
  const shift = await drain(stage, builtBy("touch a && git add a && git commit -q --amend -m Mine"));
  assert.match(numbered(shift, 1).comments[0].body, /not on top of `main`/);
  assert.deepEqual(Object.keys(shift.branches), ["main"]);
});
