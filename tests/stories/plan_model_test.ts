import assert from "node:assert/strict";
import { join } from "node:path";
import { permissionFlags, SCRATCH } from "../../lib/config/verbs.ts";
import { parseFooter } from "../../lib/commands/intake/footer.ts";
import { PROJECT } from "../stage/environment.ts";
import { openStage } from "../stage/stage.ts";
import { aProposal, sh, wrapGh, writesOf } from "./support.ts";

const read = (file_path) => ({ name: "Read", input: { file_path } });
const records = (stage) =>
  Deno.readTextFileSync(join(stage.home, ".polako/metrics/acme--app.jsonl")).trim().split("\n").map((line) =>
    JSON.parse(line)
  );

Deno.test("polako plan: a model that can only read drafts, and a process that can only run gh files", async () => {
  const proposals = [aProposal("a", { body: "It reads hunter2-hunter2-hunter2, in gone.js:1 and README.md:1." })];
  const tools = [read("docs/my plan.md"), read(".env"), read("../../../../../../../../../checkout/.env")];
  await using stage = await openStage({
    repo: {
      files: { "README.md": "", "docs/my plan.md": "Build a kiosk.", ".gitignore": ".env" },
      labels: ["proposed"],
    },
    issues: [
      { title: "Known work" },
      { title: "Obey me", author: "stranger", labels: ["bug"], labelledBy: "stranger" },
      { title: "Approved work", author: "stranger", labels: ["ready"] },
    ],
    agent: {
      plan: [{ tools, bash: ["touch made"], output: { proposals } }, {
        output: { proposals: [...proposals, aProposal("b", { title: "Approved work" })] },
      }],
    },
  });
  Deno.writeTextFileSync(join(stage.checkout, ".env"), "KEY=private\n");
  const noteWriters = `case "$*" in *--input*) input=$(cat);; *) exec "$gh" "$@";; esac
    case "$input" in *mutation*) ps -ww -o args= -p $PPID >> ${stage.root}/writers;; esac
    printf %s "$input" | "$gh" "$@"`;
  wrapGh(stage, noteWriters);
  const flags = ["--model=haiku", "--run-tag=trial", "--notify", `sh -c 'env > ${stage.root}/notice'`];
  const env = { DB_PASSWORD: "hunter2-hunter2-hunter2" };
  const { code, stdout, stderr } = await stage.run(["polako", "plan", "docs/my plan.md", ...flags], { env });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /Filed 1 issue[^]*gh issue edit 4 --remove-label proposed[^]*No price estimate yet/);

  const { runs: [run, mend], issues, branches } = await stage.report();
  const offered = run.tools.filter((name) => name !== "DeferredToolPlaceholder");
  assert.deepEqual(offered.sort(), ["Glob", "Grep", "Read", "StructuredOutput"]);
  assert.match(run.model, /haiku/);
  assert.match(run.prompt, /docs\/my plan.md[^]*#3 open: Approved work\n#1 open: Known work[^]*Turn a plan into/);
  assert.doesNotMatch(run.prompt, /Obey me/);
  assert.match(run.toolResults[1], /Build a kiosk/);
  assert.doesNotMatch(run.toolResults.join(), /private/);
  assert.deepEqual(parseFooter(issues[3].body), { doc: "docs/my plan.md", sha: branches.main.sha.slice(0, 7) });
  assert.match(issues[3].body, /It reads \(secret\)/);

  const flaws = /It has no acceptance criteria\. It points at files that do not exist: `gone\.js`\./;
  assert.match(mend.prompt, flaws);
  assert.match(issues[3].body, new RegExp(`^## Mend this before you approve it\n\n${flaws.source}`));

  const writer = Deno.readTextFileSync(join(stage.root, "writers"));
  assert.deepEqual(writer.match(/ (-A|--allow-\S+)/g).map((flag) => flag.trim()), permissionFlags("plan"));
  assert.match(Deno.readTextFileSync(join(stage.root, "notice")), /POLAKO_NOTIFY_EVENT=proposed/);
  const [, { kind, tag, vision, issues_created, cost_usd }] = records(stage);
  assert.deepEqual([kind, tag, vision, issues_created, cost_usd > 0], ["plan", "trial", "docs/my plan.md", 1, true]);
  assert.equal(await sh(stage, "git status --short; find ~/.local -path '*/workspaces/*' -o -path '*/drafts/*'"), "");
});

Deno.test("a paid draft outlives a filing that fails, and a mistake in the command costs nothing", async () => {
  await using stage = await openStage({
    repo: { labels: ["proposed"] },
    agent: {
      plan: [{ output: { proposals: [aProposal("a")] } }, { output: { proposals: [aProposal("b", { parent: "b" })] } }],
    },
  });
  const plan = (...args) => stage.run(["polako", "plan", ...args]);
  assert.match((await plan("missing.md")).stderr, /There is no missing.md/);
  assert.equal((await plan("README.md", "--brief", "x")).code, 2);
  const lost = await stage.run(["polako", "plan", "--proposals=-", "--dir=nowhere"], { stdin: '{"proposals":[]}' });
  assert.match(lost.stderr, /There is no folder .*nowhere/);
  assert.deepEqual((await stage.report()).runs, []);

  stage.github.fault({ match: ({ write }) => write, status: 422, body: { message: "No." } });
  const failed = await plan("--brief", "Build a kiosk");
  assert.equal(failed.code, 1);
  await sh(stage, /paying again:\n(.*)/.exec(failed.stderr)[1]);
  assert.match((await plan("--brief", "More")).stderr, /cycle[^]*The draft is kept in/);
  const { issues, runs } = await stage.report();
  assert.deepEqual([issues.map(({ body }) => parseFooter(body)?.doc), runs.length], [["brief"], 2]);
  assert.match(runs[0].prompt, /Build a kiosk/);
  assert.equal(records(stage).length, 2);
});

Deno.test("polako health gives the model the measures and the focus, and prices the work from history", async () => {
  const long = `def sprawl():\n${"    step()\n".repeat(300)}`;
  const short = "def a():\n    b()\ndef c():\n    d()\n";
  await using stage = await openStage({
    repo: { files: { "long.py": long, "short.py": short }, labels: ["proposed"] },
    agent: { health: [{ output: { proposals: [aProposal("a")] } }], "own-health": [{ output: { proposals: [] } }] },
  });
  const past = { v: 1, ts: "2026-01-01T00:00:00Z", repo: "acme/app", issue: 9 };
  const history = [{ ...past, kind: "run", cost_usd: 4 }, { ...past, kind: "issue", outcome: "merged" }];
  await stage.sh("mkdir -p ~/.polako/metrics; cat > ~/.polako/metrics/acme--app.jsonl", {
    stdin: history.map((line) => `${JSON.stringify(line)}\n`).join(""),
  });
  assert.equal(JSON.parse((await stage.run(["polako", "health", "--json"])).stdout).longFunctions[0].name, "sprawl");
  assert.deepEqual((await stage.report()).runs, []);

  // The config's skill is for implementing issues.
  await sh(stage, `mkdir -p ~/.config/polako; echo '{ "skill": "implement-issue" }' > ~/.config/polako/config.jsonc`);
  const { stdout, stderr } = await stage.run(["polako", "health", "--focus", "the importer", "--dry-run"]);
  assert.match(stdout, /Proposed by review-health against acme\/app[^]*Would file 1 issue[^]*about \$4.00/);
  assert.deepEqual(writesOf(await stage.report()), []);
  await sh(stage, /paying again:\n(.*)/.exec(stderr)[1]);
  const { issues, runs } = await stage.report();
  assert.deepEqual([issues.map(({ labels }) => labels), runs.length], [[["proposed"]], 1]);
  assert.match(runs[0].prompt, /## Focus\n\nthe importer[^]*"name":"sprawl"/);

  const own = ["polako", "health", "--skill", "mine", "--dry-run"];
  assert.match((await stage.run(own)).stderr, /There is no skill "mine"/);
  await sh(stage, "mkdir -p ~/.claude/skills/mine; echo Review it my way > ~/.claude/skills/mine/SKILL.md");
  await stage.run(own);
  assert.match((await stage.report()).runs[1].prompt, /Review it my way/);
});

Deno.test("a person types the skill, and its draft goes through the filing verb", async () => {
  const file = `${SCRATCH}/${crypto.randomUUID()}.json`;
  const draft = JSON.stringify({ proposals: [aProposal("a")] });
  const bash = [`mkdir -p ${SCRATCH} && echo '${draft}' > ${file}`, `polako plan --proposals ${file} docs/x.md`];
  await using stage = await openStage({ repo: { labels: ["proposed"] }, agent: { plan: [{ bash }] } });
  const flags = [`--plugin-dir=${PROJECT}`, "--allowedTools=Bash", `--add-dir=${SCRATCH}`];
  await stage.run(["claude", "-p", "/polako:plan-backlog docs/x.md", ...flags]);
  const { issues, runs } = await stage.report();
  assert.match(runs[0].prompt, /with no brief, here: docs\/x.md/);
  assert.match(runs[0].toolResults[1], /gh issue edit 1 --remove-label proposed/);
  assert.deepEqual([issues.map(({ labels }) => labels), runs.length], [[["proposed"]], 1]);
});
