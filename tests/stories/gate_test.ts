import assert from "node:assert/strict";
import { builtBy, COMMIT, drain, issuesUpTo, numbered, openBacklog, polako, sh } from "./support.ts";

Deno.test("rule 19: a gate that passes only thanks to ignored files, new or altered, is red", async () => {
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
});

Deno.test("rule 19: a nested repository and conflict markers go back to the agent, and only its own changes ship", async () => {
  const files = { ".gitattributes": "*.bat text eol=crlf\n", "old build.bat": "echo\r\nmixed\n" };
  await using stage = await openBacklog({ repo: { files }, issues: issuesUpTo(4) });
  const verdict = (outcome) =>
    `printf '%s' '{"type":"result","structured_output":{"outcome":"${outcome}","summary":"So."}}'; exit`;
  const build = `case $POLAKO_ISSUE$POLAKO_ATTEMPT in
    11) ${COMMIT}; git init -q web; touch web/app.js; exit ;;
    12) grep -q 'nested git repository in .web' "$POLAKO_PROMPT_FILE" && git rm -q --cached web && rm -r web/.git ;;
    2*) printf '<<<<<<< HEAD\\na\\n=======\\nb\\n>>>>>>> main\\n' > README.md ;;
    31) grep -q 'set aside' "$POLAKO_PROMPT_FILE" || { touch scratch; echo debug >> README.md; ${
    verdict("question")
  }; } ;;
    4*) mkdir empty; touch needs-empty ;;
  esac; ${COMMIT}`;
  const flags = [
    "--ci-timeout",
    "0",
    "--integration=false",
    "--verify",
    "test ! -e needs-empty || ls empty",
    ...builtBy(build),
  ];
  await polako(stage, ["batch", "1", "2", "3", "4", ...flags]);
  stage.github.comment(3, "Go on.");
  const report = await polako(stage, ["batch", "3", ...flags]);
  assert.deepEqual(report.pulls.map(({ head, draft }) => [head, draft]), [["issue-1", false], ["issue-3", false]]);
  const changed = (branch) => sh(stage, `git -C ${stage.remote} diff --name-only main ${branch} | xargs`);
  assert.deepEqual([await changed("issue-1"), await changed("issue-3")], ["issue-1.txt web/app.js", "issue-3.txt"]);
  assert.match(numbered(report, 2).comments[0].body, /still has conflict markers in `README.md`/);
  assert.match(numbered(report, 4).comments[0].body, /The gate, .* still exits/);
  assert.match(await sh(stage, "git log --glob=refs/polako/kept --name-only"), /^scratch$/m);
});

Deno.test("work that rewrites the base is parked as that, and not pushed", async () => {
  await using stage = await openBacklog({ issues: [{ number: 1, title: "Task" }] });
  const shift = await drain(stage, builtBy("touch a && git add a && git commit -q --amend -m Mine"));
  assert.match(numbered(shift, 1).comments[0].body, /not on top of `main`/);
  assert.deepEqual(Object.keys(shift.branches), ["main"]);
});
