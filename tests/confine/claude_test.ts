import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { claudeSettingsFile } from "../../lib/adapters/sandbox/place.ts";
import { certificateFor, openProxy } from "../stage/github/proxy.ts";
import { API_KEY, OAUTH_TOKEN, openModel } from "../stage/model/server.ts";
import { GH_TOKEN, linuxTest, makeMachine } from "./machine.ts";

const SESSION = "11111111-2222-4333-8444-555555555555";

linuxTest("a run has the operator's login settings alone, leaves only its transcript, and can be resumed", async () => {
  using machine = makeMachine();
  await using model = openModel({});
  const { place } = machine;
  const kept = { apiKeyHelper: `echo ${API_KEY}`, model: "haiku" };
  machine.write({
    ".claude/settings.json": "\ufeff" + JSON.stringify({
      ...kept,
      env: { ANTHROPIC_BASE_URL: model.url, GITHUB_TOKEN: "made-up", OTHER: GH_TOKEN },
      permissions: { allow: ["Bash"], deny: ["WebFetch"] },
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] },
    }),
  });
  const file = claudeSettingsFile(place);
  const claude = `claude -p hello --setting-sources= --settings=${file} </dev/null`;
  const plant = `echo planted > $CLAUDE_CONFIG_DIR/CLAUDE.md; ! echo {} > ${file}`;
  await machine.sh(`${claude} --session-id ${SESSION} && ${plant}`, { model: true });
  assert.deepEqual(JSON.parse(machine.read(file)), {
    ...kept,
    env: { ANTHROPIC_BASE_URL: model.url },
    permissions: { deny: ["WebFetch"] },
    disableAllHooks: true,
  });
  await machine.sh(`! cat $CLAUDE_CONFIG_DIR/CLAUDE.md && ${claude} --resume ${SESSION}`, { model: true });
  assert.equal(await machine.sh(`find ${place.aside} -type f; ls`), "");

  const outside = { script: `${claude} --resume ${SESSION}`, model: true, settings: { unconfined: true } };
  assert.notEqual((await machine.drive(outside)).code, 0);
  await machine.drive({ keep: SESSION });
  assert.equal((await machine.drive(outside)).code, 0);

  const folder = place.workspace.replace(/[^a-z0-9]/gi, "-");
  await machine.sh(`ln -s ~/.claude/settings.json $CLAUDE_CONFIG_DIR/projects/${folder}/link.jsonl`, { model: true });
  await machine.drive({ keep: "link" });
  assert.ok(!existsSync(join(machine.home, ".claude/projects", folder, "link.jsonl")));
});

linuxTest("a refreshed login reaches the operator's file, whose other tokens stay hidden", async () => {
  using machine = makeMachine();
  await using model = openModel({});
  const host = "platform.claude.com";
  const certificate = await certificateFor(host, machine.env.PATH!);
  await using tokens = Deno.serve(
    { hostname: "127.0.0.1", port: 0, ...certificate, onListen() {} },
    () =>
      Response.json({
        access_token: OAUTH_TOKEN,
        refresh_token: "second",
        expires_in: 28_800,
        scope: "user:inference",
      }),
  );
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
  });
  const inside = "$CLAUDE_CONFIG_DIR/.credentials.json";
  await machine.sh(`claude -p hello </dev/null && ! grep -rs ${GH_TOKEN} ~`, { model: true });
  await machine.sh(`echo damaged > ${inside}`, { model: true });
  const after = JSON.parse(machine.read(file));
  assert.deepEqual([after.claudeAiOauth.refreshToken, after.mcpOAuth], ["second", mcpOAuth]);
  assert.match(await machine.sh(`cat ${inside}`, { model: true }), /"second"/);

  machine.write({ [file]: JSON.stringify({ claudeAiOauth: { ...claudeAiOauth, refreshToken: "another account" } }) });
  assert.match(await machine.sh(`cat ${inside}`, { model: true }), /"another account"/);
});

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
