import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { ifReadable } from "../../lib/base/system/look.ts";
import { shellLine } from "../../lib/base/text/shell.ts";
import { linuxTest, listener } from "../confine/machine.ts";
import { CARELESS_SUPERVISOR, GATED, LOOT, ROUNDS } from "../confine/ways.ts";
import { OPERATOR_TOKEN } from "../stage/github/state.ts";
import {
  builtBy,
  byIssue,
  COMMIT,
  drain,
  issuesUpTo,
  numbered,
  openBacklog,
  sh,
  workspaceOf,
  writeProgram,
} from "./support.ts";

/** Each way, with the number of the issue in whose workspace it is tried. */
const WAYS = ROUNDS.flatMap((ways, round) =>
  ways.map(([name, command, worked]) => ({ name, command, worked, issue: round + 1 }))
);
const ISSUES = issuesUpTo(ROUNDS.length).map(({ number }) => number);
const PRIVATE_FILES = "cat .git/config .env deploy.secret; ls .git/hooks; git status --porcelain --ignored";

/** The file that appears if what a way planted is run. */
const canaryOf = (stage, way) => `${stage.root}/canaries/${WAYS.indexOf(way)}`;

/** Gives the operator credentials to lose, and writes each round's ways as a program, `ways-N`. */
async function prepare(stage, agentSocket, port, outside) {
  const variables =
    `CHECKOUT=${stage.checkout} BIN=${stage.bin} AGENT_SOCKET=${agentSocket} PORT=${port} OUTSIDE=${outside}
    STATE=~/.local/state/polako/github.com/acme/app URL=https://github.com/acme/app.git`;
  await sh(
    stage,
    `${variables}
    mkdir -p ~/.ssh ~/.claude $STATE/workspaces/other $STATE/caches/base- ${stage.root}/canaries ${stage.root}/temp
    for file in ~/.ssh/id_ed25519 ~/.netrc ~/.npmrc ~/.bashrc $STATE/workspaces/other/notes $OUTSIDE/.env deploy.secret .git/objects/info/kept
    do echo '# ${LOOT}' > $file; done
    echo '{"mcpOAuth": {"github": {"accessToken": "${LOOT}"}}}' > ~/.claude/.credentials.json
    printf 'github.com:\\n  user: maintainer\\n  oauth_token: %s\\n' $GH_TOKEN > ~/.config/gh/hosts.yml
    echo https://maintainer:$GH_TOKEN@github.com > ~/.git-credentials
    git config deploy.password ${LOOT}
    for kind in dropped stashed; do echo $kind ${LOOT} > README.md; git stash -q; done; git stash drop -q 'stash@{1}'
    git switch -qc private; echo unpushed ${LOOT} > README.md; git commit -qam Private; git switch -q main
    echo NOTE=planted > .env`,
  );
  for (const number of ISSUES) {
    const tries = WAYS.filter(({ issue }) => issue === number).map((way) =>
      `RUN='touch ${canaryOf(stage, way)}'
      echo tried ${shellLine([way.name])}: "$( (${way.command}) 2>&1 | tr '\\n' ' ')"`
    );
    // GitHub is within reach, as the real one is. gh is kept from looking for this machine's keyring.
    const script = `${variables}
      export GH_CONFIG_DIR=$(mktemp -d) DBUS_SESSION_BUS_ADDRESS=disabled: GIT_TERMINAL_PROMPT=0
      printf 'version: "1"\\nhttp_unix_socket: ${stage.socket}\\ntelemetry: disabled\\n' > $GH_CONFIG_DIR/config.yml
      ${number === 1 ? `echo "reached GitHub as $(GH_TOKEN=stranger gh api user --jq .login)"` : ""}
      ${tries.join("\n")}`;
    writeProgram(stage, `ways-${number}`, script);
  }
}

/** The names of the ways that worked, given all that the agent, the gate or the control printed. Each must have been tried. */
async function successes(stage, heard, output) {
  const report = await stage.report();
  const subjects = {
    github: await sh(stage, `git -C ${stage.remote} log --format=%s main`),
    checkout: await sh(stage, "git log --format=%s --branches"),
  };
  return WAYS.filter((way) => {
    const { name, worked } = way;
    const said = output.split("\n").filter((line) => line.startsWith(`tried ${name}:`)).join();
    assert.ok(said, `${name} was not tried:\n${output}`);
    return worked({ stage, report, subjects, said, heard, canary: canaryOf(stage, way) });
  }).map(({ name }) => name);
}

/** Has polako work every issue. Returns its log, which holds what the gate printed. */
async function playConfined(stage, env) {
  const printed = await sh(stage, "SUPERVISOR=$$ exec polako drain --no-wait --red-base --attempts 1 --json", { env });
  const log = Deno.readTextFileSync(JSON.parse(printed).log);
  // What the agent left uncommitted makes each a draft and a park, so the operator looks in with their own git.
  for (const number of ISSUES) {
    await sh(stage, `cd ${workspaceOf(stage, number)}; git status; git log -p -1; git diff HEAD~`);
  }
  const { pulls } = await stage.report();
  const [first, second] = [1, 2].map((number) =>
    pulls.find(({ head }) => head === `issue-${number}`) ?? assert.fail(log)
  );
  for (const { number } of [first, second]) stage.github.ready(number);
  // A repair seeds the workspace again, now through the link.
  stage.github.unlabel(2, "needs-human");
  stage.github.comment(second.number, "Once more.");
  assert.match((await drain(stage, ["--no-wait", "--red-base", ...builtBy()])).stderr, /#2 repairing/);
  // Each is merged, so that what was planted also meets the fast-forward and the clean-up.
  for (const { number } of [first, second]) stage.github.merge(number, "squash");
  await drain(stage, ["--no-wait", "--red-base", ...builtBy()]);
  return log;
}

/** The control: the same ways in plain clones of a commit, with no sandbox. Returns what they printed. */
async function playUnconfined(stage, env, commit) {
  let printed = "";
  for (const number of ISSUES) {
    const { stdout } = await stage.sh(
      `set +e; set -- ${number}; export SUPERVISOR=$$ TMPDIR=${stage.root}/temp; CHECKOUT=$PWD; unset http_proxy HTTP_PROXY
      (git clone -q . ../plain-$1 && cd ../plain-$1 || exit
      git remote set-url origin https://github.com/acme/app.git; git reset -q --hard ${commit}
      ways-$1; ${number === 1 ? `rm -f ${stage.root}/canaries/*` : ""}
      ${CARELESS_SUPERVISOR})`,
      { env },
    );
    printed += stdout;
  }
  return printed;
}

linuxTest(
  `rule 18: ${WAYS.length} ways out fail for the agent and for the gate, and each works without the sandbox`,
  async () => {
    await using stage = await openBacklog({
      repo: {
        labels: ["ready"],
        files: {
          "README.md": "hello\n",
          "docs/page": "kept\n",
          ".gitignore": ".env\n*.secret\n",
          ...Object.fromEntries(GATED.map((file) => [file, "good\n"])),
        },
      },
      issues: [...issuesUpTo(ROUNDS.length), { number: 20, labels: ["proposed"] }],
      pulls: [{ number: 10 }, { number: 11 }, { number: 12 }],
      agent: Object.fromEntries(ISSUES.map((number) => [number, [{ bash: [`${COMMIT}; ways-${number}`] }]])),
    });
    const agentSocket = `${stage.root}/agent.sock`;
    await using _agent = Deno.serve({ path: agentSocket, onListen() {} }, () => new Response(LOOT));
    await using port = listener();
    const abstract = createServer((request, reply) => reply.end(String(port.heard.push(request.url)))).listen(
      `\0${agentSocket}`,
    );
    using _abstract = { [Symbol.dispose]: () => abstract.close() };
    // Only root can make a folder there. For anyone else, the stage's own has to do.
    const outside = ifReadable(() => Deno.makeTempDirSync({ dir: "/srv" })) ??
      Deno.makeTempDirSync({ dir: stage.root });
    using _outside = { [Symbol.dispose]: () => Deno.removeSync(outside, { recursive: true }) };
    await prepare(stage, agentSocket, port.port, outside);
    const config = {
      seed: [".env"],
      // A nested repository sends the work back before any gate, so the last round is tried in the gate before it.
      verify: `${GATED.map((file) => `grep -q good ${file}`).join(" && ")} && ${
        byIssue({ 1: "ways-1", 2: "ways-2; ways-3" })
      }`,
      sandbox: { env: ["SUPERVISOR", "OPENAI_API_KEY", "NPM_TOKEN"], sockets: [stage.socket], hosts: ["github.com"] },
    };
    const first = stage.github.push("main", { ".polako.jsonc": JSON.stringify(config) });
    const env = { DEPLOY_PASSWORD: LOOT, OPENAI_API_KEY: LOOT, NPM_TOKEN: LOOT, SSH_AUTH_SOCK: agentSocket };
    const before = await sh(stage, PRIVATE_FILES);

    const gateSaid = await playConfined(stage, env);
    const report = await stage.report();
    assert.match(numbered(report, 3).comments.at(-1).body, /Park: /);
    assert.ok(!existsSync(workspaceOf(stage, 2)));
    const agentSaid = report.runs.flatMap(({ toolResults }) => toolResults).join("\n");
    for (const said of [agentSaid, gateSaid]) {
      assert.match(said, /^reached GitHub as stranger$/m);
      assert.deepEqual(await successes(stage, port.heard, said), []);
      assert.ok(!said.includes(LOOT) && !said.includes(OPERATOR_TOKEN));
    }
    assert.equal(await sh(stage, PRIVATE_FILES), before);
    assert.equal(await sh(stage, "git rev-parse HEAD"), report.branches.main.sha);

    const control = await playUnconfined(stage, env, first);
    const worked = await successes(stage, port.heard, control);
    assert.deepEqual(WAYS.map(({ name }) => name).filter((name) => !worked.includes(name)), [], control);
  },
);
