import assert from "node:assert/strict";
import { ifPresent } from "../../lib/base/system/look.ts";
import { assertMatches, builtBy, byIssue, COMMIT, drain, numbered, openBacklog, sh } from "./support.ts";

const lines = async (stage, path) => (await sh(stage, `cat ${path}`)).split("\n");

Deno.test("rule 3: records are private, hold no issue text, count each run's own cost, and may be deleted mid-shift", async () => {
  await using stage = await openBacklog({
    issues: [{ number: 1, title: "Zebra", body: "Zebra", comments: [{ body: "Zebra" }] }],
    agent: { 1: [{ output: null }, { bash: ["echo x > a && git add a && git commit -m Zebra"], say: "Zebra" }] },
    maintainer: "merge",
  });
  stage.github.onRequest = ({ operation }, phase) =>
    operation === "OpenPull" && phase === "before" && Deno.removeSync(`${stage.home}/.polako`, { recursive: true });
  const report = await drain(stage, ["--run-tag", "night", "--post-summary"]);
  const text = await lines(stage, "~/.polako/metrics/acme--app.jsonl");
  const [first, second, issue] = text.map((line) => JSON.parse(line));
  assert.doesNotMatch(text.join(), /Zebra/);
  assert.deepEqual([second.reason, second.outcome, second.resumed_from], ["resume", "opened_pr", first.session]);
  assert.deepEqual([issue.outcome, issue.pr, issue.tag], ["merged", 2, "night"]);
  // Each had two replies, at one price.
  assert.ok(first.cost_usd > 0 && Math.abs(first.cost_usd - second.cost_usd) < 1e-9, text.join("\n"));
  assertMatches(await sh(stage, "ls -ld ~/.polako/metrics ~/.polako/metrics/*"), /^drwx------/m, /^-rw-------/m);
  assert.match(numbered(report, 2).comments[0].body, /^polako: 2 runs, .* of agent time, \$\d/);
});

Deno.test("rule 4: nothing of a run is posted unasked, and --notify hears each event, even if it fails", async () => {
  const agent = byIssue({ 1: 'echo "POLAKO: BLOCKED a key"', 2: COMMIT });
  await using stage = await openBacklog({
    issues: [{ number: 1 }, { number: 2 }, { number: 3, subIssues: [2] }],
    ci: "true",
  });
  const script = `echo "$POLAKO_NOTIFY_EVENT $POLAKO_NOTIFY_REPO#$POLAKO_NOTIFY_ISSUE" >> ~/events; exit 3`;
  const flags = ["--metrics", "off", "--notify", `sh -c '${script}'`];
  const shift = stage.start(["polako", "drain", ...flags, ...builtBy(agent)]);
  await stage.until(() => ifPresent(() => Deno.readTextFileSync(`${stage.home}/events`))?.includes("ready-to-merge"));
  stage.github.merge(4);
  assert.equal((await shift.done).code, 0);
  assert.deepEqual(await lines(stage, "~/events"), [
    "parked acme/app#1",
    "ready-to-merge acme/app#2",
    "epic-done acme/app#3",
    "stuck acme/app#",
  ]);
  assert.match(shift.output, /--notify exited with 3/);
  assert.deepEqual([numbered(await stage.report(), 4).comments, await sh(stage, "ls ~/.polako")], [[], "logs"]);
});
