import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { claudeSettingsFile } from "../../lib/adapters/agents/claude_home.ts";
import { certificateFor, openProxy } from "../stage/github/proxy.ts";
import { API_KEY, OAUTH_TOKEN, openModel } from "../stage/model/server.ts";
import { GH_TOKEN, linuxTest, listener, makeMachine } from "./machine.ts";

const SESSION = "11111111-2222-4333-8444-555555555555";
/** Fails if the key is in any environment or file within reach. Its own command line holds only half. */
const noKey = (folder) =>
  `! grep -rsa '${API_KEY.slice(0, 20)}[${API_KEY[20]}]' /proc/[0-9]*/environ ~ $TMPDIR ${folder}`;

linuxTest("a run has the operator's model settings alone, leaves only its transcript, and can be resumed", async () => {
  using machine = makeMachine();
  await using model = openModel({});
  const { place } = machine;
  machine.write({
    ".claude/settings.json": "\ufeff" + JSON.stringify({
      apiKeyHelper: `echo ${API_KEY}`,
      model: "haiku",
      env: {
        ANTHROPIC_BASE_URL: model.url,
        GITHUB_TOKEN: "made-up",
        OTHER: GH_TOKEN,
        OPENAI_API_KEY: "another's",
        OWN: "set",
        OURS: "theirs",
      },
      permissions: { allow: ["Bash"], deny: ["WebFetch"] },
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] },
    }),
  });
  const file = claudeSettingsFile(place);
  const claude = `claude -p hello --setting-sources= --settings=${file} </dev/null >&2`;
  const plant = `echo planted > $CLAUDE_CONFIG_DIR/CLAUDE.md; ! echo {} > ${file}`;
  const script = `${claude} --session-id ${SESSION} && ${
    noKey(place.aside)
  } && ${plant} && echo $GITHUB_TOKEN $OTHER $OPENAI_API_KEY $OWN $OURS`;
  const { stdout, used, warnings } = await machine.drive({ script, model: true, launch: { env: { OURS: "ours" } } });
  assert.deepEqual([stdout, warnings], ["set ours", []]);
  assert.deepEqual(used.map((usage) => [/haiku/.test(usage.model), usage.in, usage.out]), [[true, 1000, 1], [
    true,
    0,
    99,
  ]]);
  assert.deepEqual(JSON.parse(machine.read(file)), {
    model: "haiku",
    permissions: { deny: ["WebFetch"] },
    disableAllHooks: true,
  });
  await machine.sh(`! cat $CLAUDE_CONFIG_DIR/CLAUDE.md && ${claude} --resume ${SESSION}`, { model: true });
  assert.equal(await machine.sh(`find ${place.aside} -type f; ls`), "");
});

linuxTest("wherever the operator keeps a key, the gateway adds it and the run never sees it", async () => {
  await using model = listener(({ headers }) =>
    ["x-api-key", "authorization", "team"].map((name) => headers.get(name)).join()
  );
  const ask = `curl -sS -d {} -H "x-api-key: $ANTHROPIC_API_KEY" $ANTHROPIC_BASE_URL/v1/messages`;
  const ways = [
    [{ ANTHROPIC_AUTH_TOKEN: API_KEY, ANTHROPIC_CUSTOM_HEADERS: `Team: ${API_KEY}` }, {}, ",Bearer KEY,KEY"],
    [{ ANTHROPIC_API_KEY: API_KEY, APP_COPY: API_KEY }, {}, "KEY,,"],
    [{}, { ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_API_KEY: API_KEY } }) }, "KEY,,"],
    [{}, { ".claude.json": JSON.stringify({ primaryApiKey: API_KEY }) }, "KEY,,"],
  ];
  for (const [env, files, expected] of ways) {
    using machine = makeMachine();
    Object.assign(machine.env, env, { ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.port}` });
    machine.write(files);
    const settings = { "sandbox.env": ["APP_*", "ANTHROPIC_*"] };
    const said = await machine.sh(`${noKey(machine.place.aside)} && ${ask}`, { model: true, settings });
    assert.equal(said.replaceAll(API_KEY, "KEY"), expected);
  }
});

linuxTest("parallel runs share one refresh, made outside, and cannot change the operator's login", async () => {
  using machine = makeMachine();
  await using model = openModel({});
  const host = "platform.claude.com";
  const certificate = await certificateFor(host, machine.env.PATH!);
  let refreshes = 0;
  await using tokens = Deno.serve({ hostname: "127.0.0.1", port: 0, ...certificate, onListen() {} }, async () => {
    if (refreshes++ > 0) return Response.json({ error: "invalid_grant" }, { status: 400 });
    await sleep(1_500);
    return Response.json({
      access_token: OAUTH_TOKEN,
      refresh_token: "second",
      expires_in: 28_800,
      scope: "user:inference",
    });
  });
  await using proxy = await openProxy(host, tokens.addr.port);
  const file = ".claude/.credentials.json";
  const claudeAiOauth = { accessToken: "expired", refreshToken: "first", expiresAt: 1, scopes: ["user:inference"] };
  const mcpOAuth = { github: { accessToken: GH_TOKEN } };
  machine.write({ "ca.pem": certificate.cert, [file]: JSON.stringify({ claudeAiOauth, mcpOAuth }) });
  Object.assign(machine.env, {
    HTTPS_PROXY: proxy.url,
    NO_PROXY: "127.0.0.1",
    NODE_EXTRA_CA_CERTS: join(machine.home, "ca.pem"),
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_MAX_RETRIES: "2",
  });
  const inside = "$CLAUDE_CONFIG_DIR/.credentials.json";
  const script = `claude -p hello </dev/null && ! grep -s -e ${GH_TOKEN} -e first -e second ${inside} &&
    echo '{"claudeAiOauth": {"accessToken": "planted"}}' > ${inside}`;
  const runs = await machine.drive({ script, model: true, parallel: ["a", "b"] });
  assert.deepEqual(
    [runs.map(({ code, warnings }) => [code, warnings]), refreshes],
    [[[0, []], [0, []]], 1],
    JSON.stringify(runs),
  );
  const { claudeAiOauth: after, ...others } = JSON.parse(machine.read(file));
  assert.deepEqual([after.accessToken, after.refreshToken, others], [OAUTH_TOKEN, "second", { mcpOAuth }]);
});

linuxTest(
  "through Bedrock, a run reaches its endpoint with the cloud's login, and without Anthropic's key",
  async () => {
    using machine = makeMachine();
    await using bedrock = listener(() => "{}");
    machine.write({ ".aws/credentials": "[default]\naws_access_key_id = made-up\naws_secret_access_key = made-up\n" });
    Object.assign(machine.env, {
      CLAUDE_CODE_USE_BEDROCK: "1",
      AWS_REGION: "eu-west-1",
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BEDROCK_BASE_URL: `http://127.0.0.1:${bedrock.port}`,
      AWS_ENDPOINT_URL_BEDROCK: `http://127.0.0.1:${bedrock.port}`,
    });
    await machine.sh(`claude -p hello --model made-up </dev/null; ${noKey("")}`, { model: true });
    assert.match(bedrock.heard.join(), /\/model\/made-up\/invoke/);
  },
);

linuxTest("--claude may start with ~ or be relative, though commands start in the workspace", async () => {
  using machine = makeMachine();
  machine.write({ "tools/mine": `#!/bin/sh\necho '{"loggedIn":true}'` });
  const settings = [
    { claude: "~/tools/mine" },
    { claude: relative(Deno.cwd(), join(machine.home, "tools/mine")), unconfined: true },
  ];
  for (const each of settings) {
    assert.deepEqual((await machine.drive({ probe: { claude: each.claude }, settings: each })).problems, []);
  }
});
