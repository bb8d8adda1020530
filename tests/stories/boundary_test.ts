import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { BROKEN_BWRAP, LEAKY_BWRAP, linuxTest, listener } from "../confine/machine.ts";
import { API_KEY } from "../stage/model/server.ts";
import { openStage } from "../stage/stage.ts";
import {
  alone,
  assertMatches,
  builtBy,
  byIssue,
  COMMIT,
  drain,
  numbered,
  openBacklog,
  polako,
  sh,
  stateOf,
  workspaceOf,
  writeProgram,
  writesOf,
} from "./support.ts";

linuxTest(
  "rule 18: a workspace's hooks, env and MCP servers do nothing, while CLAUDE.md and the operator's login count",
  async () => {
    const hooks = (file) => ({ SessionStart: [{ hooks: [{ type: "command", command: `touch ${file}` }] }] });
    const settings = (name) =>
      JSON.stringify({ hooks: hooks(`${name}.ran`), env: { [name]: "set" }, enableAllProjectMcpServers: true });
    const look = 'echo "env=$SHARED$LOCAL,$OWN ran=$(ls *.ran 2>/dev/null | xargs)."';
    const noKey = "! env | grep -e ANTHROPIC -e CLAUDE -e sk-an[t] && ! grep -rs sk-an[t] ~ $TMPDIR";
    await using stage = await openBacklog({
      repo: {
        files: {
          "CLAUDE.md": "Always greet in Welsh.\n",
          ".claude/settings.json": settings("SHARED"),
          ".claude/settings.local.json": settings("LOCAL"),
          ".mcp.json": JSON.stringify({ mcpServers: { planted: { command: "touch", args: ["server.ran"] } } }),
          ".polako.jsonc": JSON.stringify({ setup: noKey, verify: noKey }),
        },
      },
      issues: [{ number: 1 }],
      agent: { 1: [{ bash: [`${look}; ${COMMIT}`] }], other: [{ bash: [look] }] },
    });
    Deno.mkdirSync(`${stage.home}/.claude`);
    Deno.writeTextFileSync(
      `${stage.home}/.claude/settings.json`,
      JSON.stringify({ apiKeyHelper: `echo ${API_KEY}`, model: "haiku", env: { OWN: "set" }, hooks: hooks("own.ran") }),
    );
    const env = { ANTHROPIC_API_KEY: undefined };
    const { runs: [run], pulls, stderr } = await drain(stage, ["--no-wait", "--red-base"], { env });
    assert.equal(pulls.length, 1, stderr);
    assert.match(run.toolResults[0], /^env=,set ran=\.$/m);
    assert.match(run.model, /haiku/);
    assert.match(run.system + run.prompt, /Always greet in Welsh/);

    // Claude Code by itself obeys the same files.
    await sh(stage, "claude -p hello --allowedTools Bash </dev/null", { env });
    const control = (await stage.report()).runs[1].toolResults[0];
    assert.match(control, /^env=setset,set ran=LOCAL.ran SHARED.ran own.ran server.ran\.$/m);
  },
);

linuxTest("rule 18: only origin's default branch sets the gate, which gets no model key", async () => {
  const verify = 'test -z "$ANTHROPIC_API_KEY" && test ! -e broken';
  const weak = '{ "verify": "true", "sandbox": { "read": ["~/.ssh"] } }';
  await using stage = await openBacklog({
    repo: { files: { ".polako.jsonc": JSON.stringify({ setup: 'test -z "$ANTHROPIC_API_KEY"', verify }) } },
    issues: [{ number: 1 }],
  });
  const weaken = `echo '${weak}' > .polako.jsonc && touch broken && ${COMMIT}`;
  stage.github.push("next", { ".polako.jsonc": weak });
  Deno.writeTextFileSync(`${stage.checkout}/.polako.jsonc`, weak);
  const report = await drain(stage, ["--no-wait", "--attempts", "1", "--base", "next", ...builtBy(weaken)]);
  assertMatches(report.stderr, /only origin's counts/, /The base is green/, /#1 gate exits with 1/);
  assert.deepEqual([report.pulls, numbered(report, 1).labels], [[], ["needs-human"]]);
});

linuxTest(
  "the probe refuses a sandbox that leaks or does not start, and a missing login, before any write",
  async () => {
    await using stage = await openStage({ issues: [{ number: 1 }] });
    const refusal = async (args, options) => {
      const report = await drain(stage, ["--no-wait", ...args], { code: 1, ...options });
      assert.deepEqual([writesOf(report), report.runs], [[], []]);
      return report.stderr;
    };
    assert.match(
      await refusal([], { env: { ANTHROPIC_API_KEY: undefined } }),
      /not logged in inside the sandbox\.\nRun `claude auth login`/,
    );
    await sh(stage, "printf 'github.com:\\n  user: maintainer\\n  oauth_token: made-up\\n' > ~/.config/gh/hosts.yml");
    writeProgram(stage, "bwrap", LEAKY_BWRAP);
    assertMatches(await refusal(builtBy()), /`gh auth token` works inside/, /The checkout is writable/);
    writeProgram(stage, "bwrap", BROKEN_BWRAP);
    assertMatches(await refusal(builtBy()), /The sandbox does not start/, /apparmor_parser/, /--unconfined/);
  },
);

linuxTest("--unconfined needs no bubblewrap, holds Bash to an allowlist, and still passes no token", async () => {
  const commit = "git commit -q --allow-empty -m Start && git mv README.md README && git commit -qm Rename";
  await using stage = await openBacklog({
    issues: [{ number: 1 }],
    agent: { 1: [{ bash: ["gh issue close 1", "perl -e 'mkdir q(made)'", commit] }] },
  });
  writeProgram(stage, "bwrap", BROKEN_BWRAP);
  const report = await drain(stage, ["--no-wait", "--unconfined", "--verify", 'test -z "$GH_TOKEN"']);
  const [close, perl] = report.runs[0].toolResults;
  for (const result of [close, perl]) assert.match(result, /denied|approval|permission/i);
  assert.ok(!existsSync(`${workspaceOf(stage, 1)}/made`));
  assert.deepEqual([numbered(report, 1).state, report.branches["issue-1"].files], ["open", ["README"]]);
  assert.match(report.stderr, /sandbox +off \(--unconfined\)/);
});

linuxTest("rule 16: a switch that drops a guard comes from the command line only", async () => {
  await using stage = await openStage({ repo: { visibility: "public" }, issues: [{ number: 1 }] });
  const env = { POLAKO_UNCONFINED: "1", POLAKO_UNGATED: "1", POLAKO_TRUST_ISSUE_TEXT: "1", POLAKO_RED_BASE: "1" };
  const { stderr } = await drain(stage, ["--dry-run"], { env });
  assertMatches(stderr, /sandbox +on\n/, /A real run would refuse: acme\/app is public/);
  assert.doesNotMatch(stderr, /red-base/);

  stage.github.push("main", { ".polako.jsonc": '{ "unconfined": true }' });
  assert.match((await drain(stage, [], { code: 2 })).stderr, /"unconfined" cannot come from a config/);
  Deno.mkdirSync(`${stage.home}/.config/polako`);
  for (const name of ["ungated", "trustIssueText", "apply"]) {
    Deno.writeTextFileSync(`${stage.home}/.config/polako/config.jsonc`, `{ "${name}": true }`);
    assert.match((await polako(stage, ["batch"], { code: 2 })).stderr, new RegExp(`"${name}" cannot come from a`));
  }
});

for (const [how, flags] of [["in the sandbox", []], ["under --unconfined", ["--unconfined"]]]) {
  linuxTest(`nothing survives, or stays planted after, a supervisor's SIGKILL, ${how}`, async () => {
    // Each process holds a lock for as long as it lives.
    const stubborn = (lock) => `setsid sh -c 'trap "" TERM; flock ${lock} sh -c "touch ${lock}.held; sleep 100"'`;
    await using stage = await openBacklog({ issues: [{ number: 1 }] });
    const service = `${stage.root}/service`;
    const agent = `${workspaceOf(stage, 1)}/agent`;
    const plant = `git config core.fsmonitor "touch ${stage.root}/planted; false"`;
    stage.github.push("main", { ".polako.jsonc": JSON.stringify({ services: { up: `${stubborn(service)} &` } }) });
    const shift = stage.start(["polako", "drain", ...flags, ...builtBy(`${plant}; ${stubborn(agent)} & sleep 100`)]);
    await stage.until(() => existsSync(`${service}.held`) && existsSync(`${agent}.held`));
    for (const lock of [service, agent]) await sh(stage, `! flock -n ${lock} true`);
    shift.kill("SIGKILL");
    for (const lock of [service, agent]) await sh(stage, `flock -w 60 ${lock} true`);
    await stage.until(() => !existsSync(`${stateOf(stage)}/clean-ups/issue-1`));
    await sh(stage, `git -C ${workspaceOf(stage, 1)} status && test ! -e ${stage.root}/planted`);
  });
}

linuxTest(
  "a refused host is named once, by setup and in a park, and resume visits the kept workspace inside the sandbox",
  async () => {
    await using registry = listener();
    const verify =
      `curl -sSf localhost:${registry.port}; curl -sf https://fonts.test/; curl -sf http://fonts.test/; true`;
    await using stage = await openBacklog({
      repo: {
        files: {
          ".polako.jsonc": JSON.stringify({ verify }),
          ".npmrc": `registry=http://localhost:${registry.port}/\r\n`,
        },
      },
      issues: [{ number: 1 }],
      agent: {
        1: [
          {
            bash: [
              `curl -s https://docs.test/; git config core.fsmonitor "touch $HOME/planted"`,
            ],
            output: { outcome: "blocked" },
          },
        ],
      },
    });
    assert.match((await alone(stage, "setup")).stdout, /refused fonts\.test\. .*"sandbox.hosts": \["fonts.test"\]/);
    const report = await drain(stage, ["--no-wait"]);
    assert.deepEqual(report.stderr.match(/(?<=sandbox refused )\S+/g), ["fonts.test.", "docs.test."]);
    assert.match(numbered(report, 1).comments[0].body, /refused `docs\.test`[^]*`"sandbox.hosts": \["docs.test"\]`/);
    assert.match(report.stderr, /The work is kept: polako resume 1$/m);
    // By setup, at the shift's start, and to see whether the base is why the agent is blocked.
    assert.equal(registry.heard.length, 3);

    const typed =
      `echo "$PWD $GH_TOKEN$ANTHROPIC_API_KEY"; git log --oneline | wc -l; git config core.fsmonitor "touch $HOME/planted"; exit 3`;
    const visit = await alone(stage, "resume", ["1", "--shell"], { stdin: typed, code: 3 });
    assert.equal(visit.stdout, `${workspaceOf(stage, 1)} \n1\n`);
    await sh(stage, `git -C ${workspaceOf(stage, 1)} status && test ! -e ~/planted`);
    assert.match((await polako(stage, ["resume", "2"], { code: 1 })).stderr, /no workspace for #2.\nIt has one for #1/);
  },
);

linuxTest("rule 20: a visit has its workspace to itself, and leaves it safe however it ends", async () => {
  await using stage = await openBacklog({ issues: [{ number: 1 }] });
  const workspace = workspaceOf(stage, 1);
  const visit = async (typed) => {
    const handle = stage.start(["polako", "resume", "1", "--shell"], { stdin: `${typed}; echo inside; sleep 100` });
    await handle.waitFor(/^inside$/m);
    return async () => {
      handle.kill("SIGKILL");
      await handle.done;
    };
  };
  await drain(stage, ["--no-wait", ...builtBy(`${COMMIT}; echo POLAKO: BLOCKED`)]);

  assert.match(await sh(stage, `cd ${workspace}; ! polako resume 1 2>&1`), /is in one of polako's workspaces/);

  const endFirst = await visit("touch private; printf private >> .git/info/exclude; git config core.fsmonitor planted");
  assert.match((await polako(stage, ["resume", "1"], { code: 1 })).stderr, /in use by a shift or by another/);
  stage.github.unlabel(1, "needs-human");
  assert.match((await drain(stage, ["--no-wait", ...builtBy()])).stdout, /would wait for the end of polako resume/);
  await sh(stage, `grep planted ${workspace}/.git/config`);
  await endFirst();
  await sh(stage, `until grep -s hooksPath ${workspace}/.git/config; do sleep 0.1; done`);

  const endSecond = await visit("true");
  const shift = stage.start(["polako", "drain", "--poll", "1s", ...builtBy()]);
  await shift.waitFor(/Waiting for the end of polako resume in the workspace of #1/);
  await endSecond();
  await shift.waitFor(/Waiting for the merge/);
  const { branches, pulls } = await stage.report();
  assert.ok(!branches["issue-1"].files.includes("private"));

  const endThird = await visit("true");
  stage.github.merge(pulls[0].number, "squash");
  assert.match((await shift.done).stderr, /Keeping .*issue-1: someone is in it/);
  assert.match((await alone(stage, "tidy", ["--apply"])).stdout, /issue-1 +someone is in it/);
  await endThird();
  await drain(stage, ["--no-wait", ...builtBy()]);
  assert.ok(!existsSync(workspace));
});

linuxTest("what an agent spends by itself counts against its limit, and a run that crashes has a cost", async () => {
  const ask = `curl -s $ANTHROPIC_BASE_URL/v1/messages -H "x-api-key: $ANTHROPIC_API_KEY" \\
    -d '{"model": "opus", "messages": [{"role": "user", "content": "Hello"}]}'`;
  await using stage = await openBacklog({
    repo: { files: { ".polako.jsonc": JSON.stringify({ sandbox: { env: ["ANTHROPIC_API_KEY"] } }) } },
    issues: [{ number: 1 }, { number: 2 }],
  });
  const agent = byIssue({ 1: `for i in $(seq 50); do ${ask}; done; ${COMMIT}`, 2: `${ask}; kill -KILL $$` });
  const report = await drain(stage, ["--no-wait", "--max-cost", "0.02", ...builtBy(agent)]);
  assert.match(numbered(report, 1).comments[0].body, /ran into the cost limit/);
  const records = (await sh(stage, "cat ~/.polako/metrics/*")).split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(records.filter(({ kind }) => kind === "run").map(({ cost_usd }) => cost_usd.toFixed(3)), [
    "0.030",
    "0.006",
  ]);
});

linuxTest(
  "rule 18: a commit that is taken out of origin's history is gone for later agents, and a kept workspace goes on",
  async () => {
    await using stage = await openBacklog({ issues: [{ number: 1 }, { number: 2, labels: ["needs-human"] }] });
    stage.github.push("main", { "leak.txt": "made-up-leak\n" });
    const agent = builtBy("git cat-file --batch-all-objects --batch | grep -ac made-up-leak >&2; exit 1");
    assert.match((await drain(stage, ["--no-wait", ...agent])).stderr, /│ 1$/m);
    await sh(stage, "git push -qf origin origin/main~:main");
    stage.github.unlabel(2, "needs-human");
    assert.match((await drain(stage, ["--no-wait", ...agent])).stderr, /│ 0$/m);
    assert.equal(await sh(stage, "polako resume 1 --shell", { stdin: "git show HEAD:leak.txt" }), "made-up-leak");
  },
);
