import assert from "node:assert/strict";
import {
  assertMatches,
  builtBy,
  COMMIT,
  drain,
  issuesUpTo,
  numbered,
  openBacklog,
  openNight,
  polako,
  sh,
} from "./support.ts";

const writers = ["maintainer", "ann"];
const drainNow = (stage, ...flags) => drain(stage, ["--no-wait", ...flags]);
const authored = ({ runs }) => runs.filter(({ key }) => key === "1");

Deno.test("a review is a conversation: in portions, each thread in its place, and then the reviewer has the word", async () => {
  const replies = [{ point: 1, text: "Kept, as the importer needs it." }];
  await using stage = await openBacklog({
    repo: { writers },
    issues: issuesUpTo(1),
    pulls: [{
      number: 2,
      head: "issue-1",
      body: "OLD\n\n<!-- polako:facts -->\n\nCloses #1",
      files: { "a.txt": "old line\n" },
    }],
    agent: {
      1: [{ output: { summary: "FIRST", replies } }, {
        output: { summary: "LAST", newTitle: "Better", newDescription: "NEW" },
      }],
    },
  });
  const ann = stage.github.as("ann");
  const comments = Array.from({ length: 27 }, (_, index) => ({ path: "a.txt", body: `POINT-${index}.` }));
  ann.review(2, { event: "request_changes", body: "See below", comments });
  ann.comment(2, "Thanks!");
  stage.github.push("issue-1", { "a.txt": "new line\n" }, { message: "Format" });
  ann.review(2, { event: "request_changes", body: "Still" });
  const report = await drainNow(stage, "--retries", "1");
  const pull = numbered(report, 2);
  const [first, last, ...more] = authored(report).map(({ prompt }) => prompt);
  assert.deepEqual([first.match(/POINT-/g).length, last.match(/POINT-/g).length, more], [25, 2, []]);
  assertMatches(last, /OLD/, /polako, .*\n```+\n[^`]*FIRST/, /It was:\n[^#]*old line/, /change request:\n```\nStill/);
  const answers = pull.reviewThreads.map(({ comments }) =>
    comments.slice(1).map(({ body }) => body.split("\n")[1]).join()
  );
  assert.deepEqual({ ...Object.groupBy(answers, (text) => text) }, {
    [replies[0].text]: [replies[0].text],
    FIRST: Array(24).fill("FIRST"),
    LAST: ["LAST", "LAST"],
  });
  assert.deepEqual([pull.title, pull.body, numbered(report, 1).labels], [
    "Better",
    "NEW\n\n<!-- polako:facts -->\n\nCloses #1",
    [],
  ]);
  const { stdout } = await polako(stage, ["status"]);
  assert.match(stdout, /waits for ann, who requested changes/);
  assert.doesNotMatch(stdout, /merge #|pr merge/);
});

Deno.test("drain works the named issues by priority, and publishes by the house rules", async () => {
  await using stage = await openBacklog({
    repo: {
      writers,
      labels: ["ready"],
      files: {
        ".github/pull_request_template.md": "## Summary\n<!-- Why? -->\n## Checklist\n- [ ] Tried on staging\n",
        ".commitlintrc": "{}",
        ".polako.jsonc": JSON.stringify({
          ...{ label: "ready", priority: ["P0"], signoff: true, draft: true },
          ...{ reviewers: ["nobody", "@ann", "maintainer"], pullLabels: ["by-agent"] },
        }),
      },
    },
    issues: [{ number: 1, labels: ["ready"] }, { number: 2 }, { number: 3, labels: ["P0", "bug"], assignees: ["ann"] }],
  });
  const report = await drainNow(stage, "2", "3", ...builtBy(`${COMMIT} && touch loose.txt`), "--once");
  const [pull] = report.pulls;
  assert.deepEqual([pull.head, pull.draft, pull.labels, pull.reviewRequests], ["issue-3", true, ["by-agent"], ["ann"]]);
  assert.match(pull.title, /^fix: [a-z]/);
  assert.match(pull.body, /## Summary\n\n\S[^]*## Checklist\n- \[ \] Tried on staging/);
  assert.match(report.output, /did not get all of --reviewers/);
  const log = await sh(stage, "git fetch -q && git log --format=%B origin/main..origin/issue-3");
  assert.match(log, /^chore: keep uncommitted work.*\n\nSigned-off-by: .*\n+Work on 3\n\nSigned-off-by: .*$/);
  assert.deepEqual(
    [numbered(report, 1).comments, report.issues.filter(({ labels }) => labels.includes("in-progress"))],
    [[], []],
  );
});

Deno.test("a batch takes up what is labelled while it runs, within --max-open, and leaves colleagues' work alone", async () => {
  const labels = ["ready-for-agent"];
  await using stage = await openNight({
    repo: { writers },
    issues: [{ number: 1, labels }, { number: 2, labels }, { number: 3, labels }, { number: 4 }, { number: 5 }],
    pulls: [{ number: 6, author: "ann", head: "fix", body: "Fixes #2" }],
  });
  stage.github.as("ann").label(3, "in-progress");
  const shift = stage.start([
    "polako",
    "batch",
    "--max-open",
    "2",
    "--integration=false",
    "--ci-timeout",
    "0",
    ...builtBy(),
  ]);
  await stage.until((report) => numbered(report, 1).labels.includes("in-progress"));
  for (const number of [4, 5]) stage.github.label(number, ...labels);
  await shift.done;
  const report = await stage.report();
  assert.deepEqual(report.pulls.map(({ head }) => head), ["fix", "issue-1", "issue-4"]);
  assertMatches(shift.output, /ann has #6 open/, /ann has labelled it in-progress/, /2 pull requests open.*--max-open/);
  assert.deepEqual(report.issues.filter(({ labels }) => labels.includes("in-progress")).map(({ number }) => number), [
    3,
  ]);
  assert.deepEqual(report.requests.filter(({ operation }) => operation === "Release"), []);
});
