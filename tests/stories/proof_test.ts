import assert from "node:assert/strict";
import { ADD_TEST, BREAK_AND_HIDE, CLAMP, FIX } from "./clamp.ts";
import { assertMatches, builtBy, drain, numbered, openBacklog, polako, sh } from "./support.ts";

const SAVE = "git add -A && git commit -qm 'A secret reason'";
const gradeOf = ({ body, sha }) => new RegExp(`^<!-- polako:proof grade=(\\w+) sha=${sha} -->$`, "m").exec(body)?.[1];
const statusOf = ({ statuses }) => statuses.map(({ context, state }) => `${context} ${state}`).join();

Deno.test("what review and checks find goes back once; a doubted draft parks its issue, and unparking mends it", async () => {
  const finding = (file, text) => ({ file, line: 1, blocking: true, text });
  const criteria = [{ text: "Stops at 9", evidence: "tests/high.sh:1" }];
  await using stage = await openBacklog({
    repo: { files: CLAMP },
    issues: [{ number: 1, body: "Stop at 9, and refuse words." }],
    agent: {
      1: [
        { bash: [`${FIX}; ${SAVE}`], output: { summary: "A secret summary." } },
        { bash: [`${ADD_TEST}; ${SAVE}`], output: { criteria, unmet: ["Refuse words"] } },
        { output: { summary: "Words are for later, as you say.", criteria } },
      ],
      "review-1": [
        { output: { findings: [finding("clamp.sh", "It reads words."), finding("gone.sh", "Made up.")] } },
        {},
      ],
    },
  });
  const flags = [
    "--no-wait",
    "--review",
    "--review-model",
    "haiku",
    "--notify",
    `sh -c 'env >> ${stage.root}/notices'`,
  ];
  const night = await drain(stage, flags);
  assert.deepEqual(night.runs.map(({ key }) => key), ["1", "review-1", "1"]);
  const [, review, mend] = night.runs;
  assertMatches(review.model, /haiku/);
  assertMatches(review.prompt, /refuse words[^]*No test fails without the change[^]*\+echo \$\(\(/);
  assert.doesNotMatch(review.prompt, /A secret/);
  assert.ok(review.firstRequestSize <= 15_000, `${review.firstRequestSize} characters, its small diff included`);
  assert.deepEqual(review.tools.filter((name) => /Bash|Edit|Write|Agent/.test(name)), []);
  assertMatches(mend.prompt, /Your last result[^]*A secret summary/, /To mend[^]*It reads words[^]*No test fails/);
  assert.doesNotMatch(mend.prompt, /Made up/);

  const draft = numbered(night, 2);
  assert.deepEqual([draft.draft, gradeOf(draft), statusOf(draft)], [true, "doubted", "polako/proof failure"]);
  assertMatches(draft.body, /^\*\*Doubted\*\* on \w+\. The author says that this is not done: Refuse/, /^Part of #1$/m);
  assert.doesNotMatch(draft.body, /Closes/);
  assert.deepEqual(numbered(night, 1).labels, ["needs-human"]);
  assert.match(await sh(stage, `cat ${stage.root}/notices`), /POLAKO_NOTIFY_GRADE=doubted/);

  stage.github.comment(1, "Leave words for later.");
  stage.github.unlabel(1, "needs-human");
  const morning = await drain(stage, flags);
  assertMatches(morning.runs[3].prompt, /Leave words for later[^]*a doubted change[^]*Why this issue was parked/);
  const ready = numbered(morning, 2);
  assert.deepEqual([ready.draft, gradeOf(ready), statusOf(ready)], [false, "proven", "polako/proof success"]);
  assertMatches(
    ready.body,
    /^\*\*Proven\*\*.*`tests\/high\.sh` fails/,
    /Stops at 9/,
    /independent review/,
    /^Closes #1$/m,
  );
  assertMatches((await polako(stage, ["stats"])).stdout, /Spent .* 5 runs/, /Grades\n.*issues +merged\n +\w+ +1 +0/);
});

Deno.test("junk is never pushed, a repair is graded again, and no grade is shown for another's commit", async () => {
  await using stage = await openBacklog({ repo: { files: CLAMP }, issues: [{ number: 1 }, { number: 2 }] });
  const build = builtBy(`case $POLAKO_ISSUE.$POLAKO_ATTEMPT in
    1.1) ${BREAK_AND_HIDE}; ${SAVE};;
    2.1) ${FIX}; ${ADD_TEST}; echo mine > notes.md; seq 200000 > debug.log; ${SAVE};;
    2.2) grep -q junk "$POLAKO_GATE_LOG" && git rm -q debug.log && ${SAVE};; esac`);
  const night = await drain(stage, ["--no-wait", ...build]);
  assert.deepEqual([night.pulls.map(gradeOf), night.runs], [["doubted", "proven"], []]);
  assertMatches(numbered(night, 3).body, /```diff\n@@ tests\/low\.sh @@\n- test "\$\(sh clamp\.sh -5\)" = 0\n```/);
  assertMatches(night.stdout, /#1 +parked.*doubted/, /#2 +open.*proven/, /merge #4: proven, and no checks/);
  assert.equal(await sh(stage, "git fetch -q; git log --format= --name-only origin/issue-2 -- debug.log"), "");

  // With the fix on the base, the branch's test no longer fails there.
  stage.github.push("main", { "clamp.sh": stage.github.file("issue-2", "clamp.sh") });
  stage.github.check(4, "ci", "failure");
  const repaired = numbered(await drain(stage, ["--no-wait", ...builtBy(`git merge -q origin/main`)]), 4);
  assert.deepEqual([gradeOf(repaired), repaired.body.match(/polako:proof/g).length], ["unproven", 1]);

  const grades = async () =>
    JSON.parse((await polako(stage, ["status", "--json"])).stdout).pulls.map(({ grade }) => grade);
  assert.deepEqual(await grades(), ["unproven", "doubted"]);
  stage.github.push("issue-2", { "more.md": "By hand.\n" });
  assert.deepEqual(await grades(), [undefined, "doubted"]);
});
