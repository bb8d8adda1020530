import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BROKEN_BWRAP, connectTo, GH_TOKEN, LEAKY_BWRAP, linuxTest, makeMachine } from "./machine.ts";

const HOSTS = `github.com:\n  user: me\n  oauth_token: ${GH_TOKEN}\n`;

linuxTest("a command sees its workspace, and nothing else of the operator's", async () => {
  using machine = makeMachine();
  const { checkout, state, place } = machine;
  machine.write({
    ".config/gh/hosts.yml": HOSTS,
    ".ssh/id_ed25519": "private",
    ".bashrc": "private",
    "code/app/.env": "private",
    "code/app/.git/config": "private",
    "code/app/.git/objects/one": "private",
    [`${state}/work/issue-2/file`]: "private",
    [`${place.aside}/note.json`]: "private",
    "../elsewhere/gh/hosts.yml": "private",
  });
  machine.env.GH_CONFIG_DIR = join(machine.root, "elsewhere/gh");
  const seen = await machine.sh(`pwd; find ${machine.root} -type f | sort; grep CapEff /proc/self/status
    for folder in ${checkout.root} ${checkout.gitDir} ${checkout.gitDir}/objects ${state} ${place.aside} / /etc; do
      touch $folder/x 2>/dev/null && echo wrote $folder
    done
    echo kept > file; echo kept > $TMPDIR/file; echo kept > $npm_config_cache; echo lost > ~/.bashrc; echo lost > /tmp/file`);
  assert.deepEqual(seen.split("\n"), [place.workspace, "CapEff:\t0000000000000000"]);
  assert.equal(
    await machine.sh("ls -d /usr /etc/passwd /srv /mnt /var/log /etc/shadow /etc/ssh /etc/fstab; true"),
    "/etc/passwd\n/usr",
  );
  assert.equal(machine.read(".bashrc"), "private");
  assert.equal(machine.read(`${place.aside}/tmp/file`), "kept\n");
  const again = "cat file $TMPDIR/file $npm_config_cache ~/.bashrc /tmp/file; touch new || echo read-only";
  assert.equal(await machine.sh(again, { more: { readOnly: true } }), "kept\nkept\nkept\nread-only");
});

linuxTest("toolchains come back read-only, without the credentials and projects beside them", async () => {
  using machine = makeMachine();
  const { home } = machine;
  const says = (file: string) => `#!/bin/sh\ncat ${home}/${file}\n`;
  machine.write({
    ".nvm/versions/node/v1/bin/one": says(".nvm/versions/node/v1/lib/data"),
    ".nvm/versions/node/v1/lib/data": "1",
    ".local/pipx/two/bin/two": says(".local/pipx/two/pyvenv.cfg"),
    ".local/pipx/two/pyvenv.cfg": "2",
    ".cargo/bin/three": says(".rustup/data"),
    ".rustup/data": "3",
    "certs/ca.pem": "4",
    ".local/bin/.keep": "",
    ".local/lib/.keep": "",
    ".local/share/diary": "private",
    ".cargo/credentials.toml": "private",
    "certs/ca.key": "private",
    "other/bin/.keep": "",
    "other/lib/code": "private",
    "other/.git/config": "private",
    "code/app/bin/tool": "private",
    ".ssh/id": "private",
  });
  Deno.symlinkSync("../pipx/two/bin/two", join(home, ".local/bin/two"));
  Deno.symlinkSync("../../.ssh/id", join(home, ".local/bin/key"));
  Deno.symlinkSync(".nvm/versions/node/v1", join(home, "current"));
  const folders = ["current/bin", ".local/bin", ".cargo/bin", "other/bin", "code/app/bin", ""];
  machine.env.PATH = [...folders.map((folder) => join(home, folder)), machine.env.PATH].join(":");
  machine.env.REQUESTS_CA_BUNDLE = join(home, "certs/ca.pem");
  const script =
    "one; two; three; cat $REQUESTS_CA_BUNDLE; grep -Rls private ~; touch ~/.cargo/bin/gh || echo ' sealed'";
  assert.equal(await machine.sh(script), "1234 sealed");
});

for (const unconfined of [false, true]) {
  linuxTest(
    `the environment is an allowlist without GitHub tokens, ${unconfined ? "unconfined" : "confined"}`,
    async () => {
      using machine = makeMachine();
      machine.write({ ".config/gh/hosts.yml": HOSTS, ".gitconfig": "[credential]\nhelper = store\n" });
      Object.assign(machine.env, {
        GH_TOKEN: "an-old-style-token",
        APP_COPY: "Bearer an-old-style-token",
        APP_OTHER: GH_TOKEN,
        APP_MODE: "on",
        ANTHROPIC_API_KEY: "key",
        AWS_REGION: "north",
        STRAY: "stray",
      });
      const settings = { unconfined, "sandbox.env": ["APP_*", "GH_TOKEN", "ANTHROPIC_API_KEY", "GIVEN=a=b"] };
      const script = `echo $GH_TOKEN $APP_COPY $APP_OTHER $APP_MODE $GIVEN $STRAY $ANTHROPIC_API_KEY $AWS_REGION \
      $(gh auth token) $(git config credential.helper)`;
      assert.equal(await machine.sh(script, { settings }), "on a=b");
      assert.match(
        await machine.sh(script, { settings, model: true }),
        unconfined ? /^on a=b key$/ : /^on a=b polako-dummy\S+$/,
      );
      machine.write({ ".claude/settings.json": `{ "env": { "CLAUDE_CODE_USE_BEDROCK": "1" } }` });
      assert.equal(await machine.sh(script, { settings, model: true }), "on a=b north");
      assert.equal(await machine.sh(script, { settings }), "on a=b");
    },
  );
}

linuxTest("a failure names the setting that opens what it missed, and that setting works", async () => {
  using machine = makeMachine();
  machine.write({ "data/fixture": "rows", "data/.keep": "" });
  machine.env.DATABASE_NAME = "app";
  const socket = join(machine.home, "data/db.sock");
  using _listener = Deno.listen({ transport: "unix", path: socket });
  const readable = { "sandbox.read": ["~/data"] };
  const cases = [
    ["cat ~/data/fixture", {}, "sandbox.read", "~/data/fixture"],
    ["touch ~/data/new", readable, "sandbox.write", "~/data"],
    [connectTo(socket), {}, "sandbox.sockets", "~/data/db.sock"],
    [connectTo(socket), readable, "sandbox.sockets", "~/data/db.sock"],
    ["set -u; echo $DATABASE_NAME", {}, "sandbox.env", "DATABASE_NAME"],
  ] as const;
  for (const [script, settings, setting, value] of cases) {
    const { code, hint } = await machine.drive({ script, settings });
    assert.notEqual(code, 0, script);
    assert.ok(hint?.includes(`add "${value}" to ${setting}`), `${script}: ${hint}`);
    await machine.sh(script, { settings: { ...settings, [setting]: [value] } });
  }
  machine.write({ ".ssh/id": "private" });
  assert.match((await machine.drive({ script: "cat ~/.ssh/id" })).hint, /The agent would get the credentials in it/);
  assert.equal((await machine.drive({ script: "cat ~/never-was $PWD/nor-this" })).hint, undefined);
});

linuxTest("no setting opens the GitHub login, the checkout or PATH", async () => {
  using machine = makeMachine();
  machine.write({ ".config/gh/hosts.yml": HOSTS, ".config/tool/config": "open", "tools/bin/x": "", "spool/x": "" });
  machine.env.PATH += `:${machine.home}/tools/bin`;
  Deno.symlinkSync("../.config/tool", join(machine.home, "spool/planted"));
  const refused = [
    [{ "sandbox.read": ["~"] }, /whole home folder/],
    [{ "sandbox.read": ["~/.config/gh/hosts.yml"] }, /GitHub credentials/],
    [{ "sandbox.write": ["~/code"] }, /alter the checkout/],
    [{ "sandbox.write": [".git/hooks"] }, /alter the checkout/],
    [{ "sandbox.write": ["~/.config"] }, /holds the credentials/],
    [{ "sandbox.write": ["~/tools"] }, /on your PATH/],
    [{ "sandbox.write": ["~/spool"], "sandbox.read": ["~/spool/planted"] }, /planted/],
  ] as const;
  for (const [settings, reason] of refused) {
    assert.match((await machine.drive({ script: "true", settings })).error, reason);
  }
  assert.ok(!existsSync(join(machine.checkout.gitDir, "hooks")));
  const wide = { "sandbox.read": ["~/.config", "~/code"] };
  assert.equal(await machine.sh("cat ~/.config/*/*; ls -A ~/code/app", { settings: wide }), "open");
});

linuxTest("a home folder behind a link works under both names", async () => {
  using machine = makeMachine();
  machine.write({ "secret": "private" });
  machine.env.HOME = join(machine.root, "alias");
  Deno.symlinkSync("home", machine.env.HOME);
  const more = { workspace: machine.place.workspace.replace("/home/", "/alias/") };
  assert.equal(await machine.sh("touch file ~/file; cat ~/secret; ls", { more }), "file");
});

linuxTest("the probe passes a sound machine, names the billing, and reports what is wrong", async () => {
  using machine = makeMachine();
  machine.write({ ".config/gh/hosts.yml": HOSTS });
  const probe = (settings = {}) => machine.drive({ probe: { claude: "claude" }, settings });
  assert.match((await probe()).problems.join(), /^Claude Code is not logged in inside the sandbox.\nRun `claude auth/);
  machine.env.CLAUDE_CODE_OAUTH_TOKEN = "made-up";
  assert.deepEqual(await probe(), { problems: [], billing: "Claude subscription" });
  machine.env.ANTHROPIC_API_KEY = "made-up";
  assert.deepEqual(await probe({ unconfined: true }), {
    problems: [],
    billing: "API key from ANTHROPIC_API_KEY (it wins over your subscription)",
  });

  machine.env.PATH = `${machine.home}/bin:${machine.env.PATH}`;
  machine.write({ "bin/bwrap": `#!/bin/sh\n${LEAKY_BWRAP}\n` });
  assert.match(
    (await machine.drive({ probe: {} })).problems.join(),
    /`gh auth token` works[^]*checkout is writable[^]*does not close the network/,
  );
  machine.write({ "bin/bwrap": `#!/bin/sh\n${BROKEN_BWRAP}\n` });
  assert.match((await probe()).problems.join(), /^The sandbox does not start: bwrap: setting up uid map.*\n.*apparmor/);
  machine.env.PATH = "/nowhere";
  assert.match((await probe()).problems.join(), /not installed.\nInstall the package bubblewrap/);
  assert.deepEqual([...Deno.readDirSync(machine.state)].filter(({ name }) => name.startsWith("probe")), []);
});

linuxTest("a coding agent's own folder, if a setting opens it, is open to that agent alone", async () => {
  using machine = makeMachine();
  machine.write({ ".codex/auth.json": "login", ".claude/.credentials.json": "private" });
  const job = { settings: { "sandbox.write": ["~/.codex"], "sandbox.read": ["~/.claude"] } };
  const script = "cat ~/.codex/auth.json ~/.claude/.credentials.json; true";
  assert.deepEqual(
    [await machine.sh(script, job), await machine.sh(script, { ...job, needs: { agentGrants: true } })],
    ["", "login"],
  );
});
