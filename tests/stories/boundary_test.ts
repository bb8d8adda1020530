import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { BROKEN_BWRAP, LEAKY_BWRAP, linuxTest } from "../confine/machine.ts";
import { API_KEY } from "../stage/model/server.ts";
import { openStage } from "../stage/stage.ts";
import {
  assertMatches,
  builtBy,
  COMMIT,
  drain,
  numbered,
  openBacklog,
  polako,
  sh,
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
    repo: { files: { ".polako.jsonc": JSON.stringify({ setup: verify, verify }) } },
    issues: [{ number: 1 }],
  });
  const weaken = `test -n "$ANTHROPIC_API_KEY" && echo '${weak}' > .polako.jsonc && touch broken && ${COMMIT}`;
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
  linuxTest(`nothing survives a supervisor's SIGKILL, ${how}`, async () => {
    // Each process holds a lock for as long as it lives.
    const stubborn = (lock) => `setsid sh -c 'trap "" TERM; flock ${lock} sh -c "touch ${lock}.held; sleep 100"'`;
    await using stage = await openBacklog({ issues: [{ number: 1 }] });
    const service = `${stage.root}/service`;
    const agent = `${workspaceOf(stage, 1)}/agent`;
    stage.github.push("main", { ".polako.jsonc": JSON.stringify({ services: { up: `${stubborn(service)} &` } }) });
    const shift = stage.start(["polako", "drain", ...flags, ...builtBy(`${stubborn(agent)} & sleep 100`)]);
    await stage.until(() => existsSync(`${service}.held`) && existsSync(`${agent}.held`));
    for (const lock of [service, agent]) await sh(stage, `! flock -n ${lock} true`);
    shift.kill("SIGKILL");
    for (const lock of [service, agent]) await sh(stage, `flock -w 60 ${lock} true`);
  });
}
