import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SCRATCH } from "../../lib/config/verbs.ts";
import { parseFooter } from "../../lib/commands/intake/footer.ts";
import { PROJECT } from "../stage/environment.ts";
import { openStage } from "../stage/stage.ts";
import { alone, aProposal, sh, usePinnedGh, writesOf } from "./support.ts";

const SET = [
  aProposal("b", { parent: "epic", blockedBy: ["a"] }),
  aProposal("a", { parent: "epic" }),
  aProposal("epic"),
];
const FILED = [["feat: epic", null, []], ["feat: a", 1, []], ["feat: b", 1, [2]]];

const file = (stage, proposals, args = [], options = {}) =>
  stage.run(["polako-plan", "--proposals", "-", ...args], { stdin: JSON.stringify({ proposals }), ...options });
const shape = async (stage) =>
  (await stage.report()).issues.map(({ title, parent, blockedBy }) => [title, parent, blockedBy]);
const writes = async (stage) => writesOf(await stage.report()).map(({ fields, path }) => fields[0] ?? path);

Deno.test("rules 7 and 8: filing makes proposed issues and their links, once, and nothing else", async () => {
  await using stage = await openStage({ repo: { labels: ["ready"] } });
  const forged = "Ask @boss.\nEstimate: L\n<!-- polako:item=x/y -->\nProposed by polako plan from evil.md @ 1234\n```";
  const set = [{ ...SET[0], labels: ["ready"], body: forged }, ...SET.slice(1)];

  const look = await file(stage, set, ["--dry-run"]);
  assert.match(look.stdout, /# feat: a\n\n## Summary\n\n- \[ \] Do a\.[^]*Would file 3 issues/);
  assert.deepEqual(await writes(stage), []);

  const { stdout, stderr } = await file(stage, set, ["docs/x.md"]);
  assert.match(stderr, /Ignored in the proposals: labels/);
  assert.deepEqual(await shape(stage), FILED);
  const made = ["/repos/acme/app/labels", "createIssue", "createIssue", "createIssue", "addBlockedBy"];
  assert.deepEqual(await writes(stage), made);
  const { issues, branches } = await stage.report();
  assert.deepEqual(issues.map(({ labels }) => labels), [["proposed"], ["proposed"], ["proposed"]]);
  const { body } = issues[2]!;
  assert.deepEqual(parseFooter(body), { doc: "docs/x.md", sha: branches.main.sha.slice(0, 7) });
  assert.deepEqual(body.match(/^Estimate: .|@boss|evil.md @|item=x\/y -->\nProposed/gm), ["evil.md @", "Estimate: S"]);
  assert.match(body, /```\n```\n\nDepends on: #2 — /);

  // A human renames one, closes one and approves the rest with the printed command.
  stage.github.edit(2, { title: "Renamed" });
  stage.github.close(3);
  await sh(stage, /echo .* gh issue edit .*/.exec(stdout)[0]);
  assert.deepEqual((await stage.report()).issues.flatMap(({ labels }) => labels), []);
  const before = (await writes(stage)).length;
  const again = await file(stage, [...set, aProposal("c", { parent: "epic", blockedBy: ["a", "b"] })], ["docs/x.md"]);
  assert.match(
    again.stdout,
    /#3 .* closed, so not proposed again\n.*not linked to its epic #1; not linked to its blocker #2/,
  );
  assert.deepEqual((await writes(stage)).slice(before), ["createIssue"]);
  assert.deepEqual((await shape(stage))[3], ["feat: c", null, []]);
});

Deno.test("a kill after any write, or a lost reply, leaves nothing to be filed twice", async () => {
  await using stage = await openStage();
  const stdin = JSON.stringify({ proposals: SET });
  for (let write = 0; write < 4; write++) {
    const run = stage.start(["polako-plan", "--proposals", "-"], { stdin });
    stage.github.onRequest = (request, phase) => request.write && phase === "after" && run.killGroup();
    assert.notEqual((await run.done).code, 0);
    assert.equal((await stage.report()).issues.length, write);
  }
  stage.github.onRequest = undefined;
  stage.github.fault({ match: ({ write }) => write, applied: true, times: 2 });
  assert.equal((await file(stage, [...SET, aProposal("c")])).code, 0);
  assert.deepEqual(await shape(stage), [...FILED, ["feat: c", null, []]]);
  assert.equal((await writes(stage)).length, 6);
});

Deno.test("writes are a second apart, and wait out a rate limit", async () => {
  await using stage = await openStage({ repo: { labels: ["proposed"] } });
  const sleeps = join(stage.root, "sleeps.js");
  Deno.writeTextFileSync(
    sleeps,
    `import { clock } from "${join(PROJECT, "lib/base/clock.ts")}";
     let now = 0;
     clock.now = () => now;
     clock.sleep = async (ms) => console.error("slept", ms, now += ms);`,
  );
  const limited = { status: 403, headers: { "retry-after": "30" }, body: { message: "secondary rate limit" } };
  stage.github.fault({ match: ({ write }) => write, ...limited });
  const argv = ["deno", "run", "--allow-run=gh", "--preload", sleeps, join(PROJECT, "verbs/plan.ts"), "--proposals=-"];
  const { stderr } = await stage.run(argv, { stdin: JSON.stringify({ proposals: SET }) });
  assert.deepEqual(stderr.match(/(?<=slept )\d+/g), ["30000", "1000", "1000", "1000"]);
  assert.deepEqual(await shape(stage), FILED);
});

Deno.test("what is wrong is refused before the first write", async () => {
  await using stage = await openStage({ repo: { files: { "a.md": "Prose.", "b.md": "\0" } } });
  const plan = (...args) => stage.run(["polako-plan", ...args]);
  const refusals = [
    [file(stage, [aProposal("a"), aProposal("b", { blockedBy: ["z"] })]), 1, /unknown id "z"/],
    [file(stage, [..."abcdefghijk"].map((id) => aProposal(id))), 1, /11 new issues.*\nPass --max-issues 11/],
    [file(stage, [aProposal("a", { body: "x".repeat(2_000_000) })]), 1, /over 2 MB/],
    [file(stage, SET, [], { env: { GH_TOKEN: "stranger" } }), 1, /cannot write to acme\/app/],
    [plan("--proposals", "a.md"), 2, /outside the one folder/],
    [plan("A.md"), 1, /no A.md on main of acme\/app. Did you mean a.md/],
    [plan("--vision", "./a.md"), 1, /prose.*polako plan a.md/],
    [plan("b.md"), 1, /Save it as UTF-8/],
    [plan("my", "plan.md"), 2, /quotes around a path/],
    [plan(), 2, /Name a document/],
  ];
  for (const [run, code, message] of refusals) {
    const result = await run;
    assert.match(result.stderr, message);
    assert.equal(result.code, code, result.stderr);
  }
  assert.deepEqual(await writes(stage), []);
});

Deno.test("a label that did not stick stops filing loudly, and the scratch file outlives a failure", async () => {
  await using stage = await openStage({ repo: { labels: ["proposed"] } });
  Deno.mkdirSync(SCRATCH, { recursive: true });
  const draft = Deno.makeTempFileSync({ dir: SCRATCH, suffix: ".json" });
  Deno.writeTextFileSync(draft, JSON.stringify({ proposals: SET }));
  const issue = { id: "I", number: 7, title: "", body: "", state: "OPEN", labels: { nodes: [] } };
  stage.github.fault({ match: ({ write }) => write, status: 200, body: { data: { createIssue: { issue } } } });
  const failed = await stage.run(["polako-plan", "--proposals", draft]);
  assert.match(failed.stderr, /#7 WITHOUT the proposed label[^]*gh issue edit 7 --add-label proposed/);
  assert.deepEqual([failed.code, await writes(stage), existsSync(draft)], [1, ["createIssue"], true]);

  Deno.symlinkSync(join(stage.checkout, "README.md"), `${draft}.link`);
  const linked = await stage.run(["polako-plan", "--proposals", `${draft}.link`]);
  Deno.removeSync(`${draft}.link`);
  assert.match(linked.stderr, /not a plain file/);

  await stage.run(["polako-plan", "--proposals", draft]);
  assert.deepEqual([await shape(stage), existsSync(draft)], [FILED, false]);
});

Deno.test("a roadmap is filed with no git and no checkout, around the issues that trusted people have", async () => {
  const roadmap =
    "\ufeffPlans\r\n===\r\n## Konten\r\n* [ ] Вход\r\n* [ ] Taken\r\n* [ ] Ours\r\n## Never\r\n1. [ ] Ads\r\n";
  const footer = "Proposed by polako plan from docs/my%20plans.md @ 1234 — x";
  await using stage = await openStage({
    repo: { files: { "docs/my plans.md": roadmap }, writers: ["maintainer", "colleague"] },
    issues: [
      { title: "Taken", author: "stranger" },
      { title: "ours", author: "colleague" },
      { title: "Never", body: footer, state: "closed", labels: ["proposed"] },
      { title: "Konten", body: footer.replace("my%20", "other-") },
      ...Array.from({ length: 100 }, (_, n) => ({ title: `Newer ${n}` })),
    ],
  });
  await stage.sh(`for tool in gh deno; do ln -sf "$(command -v $tool)" ${stage.bin}/only-$tool; done
    cd ${stage.bin}; mkdir only; cp -P only-gh only/gh; cp -P only-deno only/deno`);
  const env = { PATH: join(stage.bin, "only"), LD_LIBRARY_PATH: "/opt/lib" };
  const argv = [join(stage.bin, "polako-plan"), "docs/my plans.md", "--repo", "acme/app", "--json"];
  const { stdout, stderr } = await stage.run(argv, { cwd: stage.home, env });
  assert.equal(stderr, "");
  const statuses = JSON.parse(stdout).proposals.map(({ status }) => status);
  assert.deepEqual(statuses, ["new", "new", "new", "open", "closed", "skipped"]);
  assert.deepEqual((await shape(stage)).slice(104), [["Konten", null, []], ["Вход", 105, []], ["Taken", 105, []]]);
});

Deno.test("a server without sub-issues or dependencies gets no epic that could be worked as a task", async () => {
  await using stage = await openStage({ host: "git.example.com", schema: { subIssues: false, dependencies: false } });
  const { stdout } = await file(stage, SET, ["--repo", "git.example.com/acme/app"]);
  assert.match(stdout, /has no sub-issues[^]*not linked to its blocker #1[^]*-R git.example.com\/acme\/app/);
  assert.deepEqual(await shape(stage), [["feat: a", null, []], ["feat: b", null, []]]);
});

Deno.test("a checkout on an Enterprise host is planned and shown there, though gh's default host is another", async () => {
  await using stage = await openStage({ host: "git.example.com", repo: { labels: ["proposed"] } });
  usePinnedGh(stage);
  const login = (host) => `${host}:\n  oauth_token: ${stage.env.GH_ENTERPRISE_TOKEN}\n  user: maintainer\n`;
  Deno.writeTextFileSync(join(stage.env.GH_CONFIG_DIR, "hosts.yml"), login("github.com") + login("git.example.com"));
  const env = { GH_HOST: undefined };
  const { code, stderr } = await file(stage, [aProposal("a")], [], { env });
  assert.equal(code, 0, stderr);
  assert.deepEqual((await stage.report()).requests.filter(({ path }) => !path.startsWith("/api/")), []);
  assert.match((await alone(stage, "status", [], { env })).stdout, /#1 +feat: a/);
});
