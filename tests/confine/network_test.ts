import assert from "node:assert/strict";
import { certificateFor, openProxy } from "../stage/github/proxy.ts";
import { GH_TOKEN, linuxTest, listener, makeMachine } from "./machine.ts";

const OWN_SERVER = `node -e 'const s = http.createServer((_, r) => r.end("own")).listen(0, "127.0.0.1", () =>
  child_process.exec("curl -s localhost:" + s.address().port, (_, out) => (console.log(out), s.close())))'`;

linuxTest("setup finds its proxy started before it calls, and another command starts none", async () => {
  using machine = makeMachine();
  const waitFor = (tenths) =>
    `for _ in $(seq ${tenths}); do ls /run/polako-net | grep '^[0-9]' && break; sleep 0.1; done`;
  assert.match(await machine.sh(waitFor(300), { launch: { isSetup: true } }), /^\d+$/);
  assert.equal(await machine.sh(waitFor(5)), "");
});

linuxTest("a command has its own loopback, and of the machine's only the ports that a setting names", async () => {
  using machine = makeMachine();
  await using service = listener();
  const url = `http://localhost:${service.port}`;
  const closed = await machine.drive({
    script: `${OWN_SERVER}; curl -sS ${url}; curl -sf --noproxy '' ${url}; curl -sp --noproxy '' ${url}`,
  });
  assert.deepEqual([closed.stdout, service.heard], ["own", []]);
  assert.match(closed.hint, new RegExp(`add ${service.port} to sandbox.ports`));
  assert.deepEqual(closed.warnings, [
    `The sandbox refused localhost:${service.port}. If the work needs it, add this to your config: "sandbox.ports": [${service.port}]`,
  ]);
  const script = `curl -sS ${url}/a; curl -sS http://127.0.0.1:${service.port}/b`;
  for (const settings of [{ "sandbox.ports": [service.port] }, { "sandbox.hosts": ["*"] }]) {
    assert.equal(await machine.sh(script, { settings }), "heard /aheard /b");
  }
  assert.match(
    (await machine.drive({ script, settings: { "sandbox.hosts": ["a b"] } })).error,
    /"a b", which is not a host/,
  );

  // The check that macOS starts with.
  assert.deepEqual(await machine.drive({ ports: true }), { holds: true });
  assert.deepEqual(await machine.drive({ ports: true, settings: { "sandbox.hosts": ["*"] } }), { holds: false });
});

linuxTest("a named host is reached through the operator's own proxy, whose password stays outside", async () => {
  using machine = makeMachine();
  const certificate = await certificateFor("docs.test", machine.env.PATH);
  await using site = Deno.serve(
    { hostname: "127.0.0.1", port: 0, ...certificate, onListen() {} },
    () => new Response("page"),
  );
  await using own = await openProxy("docs.test", site.addr.port);
  machine.write({ "ca.pem": certificate.cert });
  Object.assign(machine.env, {
    HTTPS_PROXY: own.url.replace("//", "//me:made-up@"),
    CURL_CA_BUNDLE: `${machine.home}/ca.pem`,
  });
  assert.match(
    (await machine.drive({ script: "curl -sS --noproxy '*' https://docs.test/" })).hint,
    /has no name server/,
  );
  const script = "! env | grep made-up && curl -sS https://docs.test/";
  assert.match(
    (await machine.drive({ script })).warnings.join(),
    /refused docs.test\. .*"sandbox.hosts": \["docs.test"\]$/,
  );
  const needless = await machine.drive({ script, needs: { needlessHosts: ["docs.test"] } });
  assert.deepEqual([needless.stdout, needless.warnings], ["", []]);
  assert.equal(await machine.sh(script, { settings: { "sandbox.hosts": ["docs.test"] } }), "page");
});

linuxTest(
  "the operator's and the project's registries are open, and their tokens reach setup alone, if a setting says so",
  async () => {
    using machine = makeMachine();
    await using own = listener();
    await using projects = listener();
    const npmrc = (token) => `registry=http://127.0.0.1:${own.port}/\n//127.0.0.1:${own.port}/:_authToken=${token}\n`;
    machine.write({ ".npmrc": npmrc("in-file") });
    Object.assign(machine.env, {
      NPM_TOKEN: "in-variable",
      CO: "for-the-project",
      PIP_INDEX_URL: "http://me:in-url@localhost:1/",
    });
    const files = { ".npmrc": `@co:registry=http://localhost:${projects.port}\n//localhost/:_authToken=\${CO}\n` };
    const script = `curl -sS "$(sed -n 's/^registry=//p' ~/.npmrc)" localhost:${projects.port} >&2 &&
    echo $NPM_TOKEN $CO $PIP_INDEX_URL $(grep -o in-file ~/.npmrc)`;
    const settings = { "sandbox.read": ["~/.npmrc"], "sandbox.env": ["NPM_TOKEN", "CO"] };
    const launch = { isSetup: true };
    assert.equal(await machine.sh(script, { files, settings }), "withheld withheld http://localhost:1/");
    assert.equal(
      await machine.sh(script, { files, settings, launch }),
      "in-variable for-the-project http://me:in-url@localhost:1/ in-file",
    );
    const unasked = await machine.drive({ script, files, launch });
    assert.deepEqual([unasked.code, /in-(file|variable)/.test(unasked.stdout)], [0, false]);
    assert.match(
      unasked.warnings.join(),
      /^Setup does not get the registry token in ~\/.npmrc. If it needs it, add "~\/.npmrc" to sandbox.read/,
    );
    assert.match(unasked.warnings.join(), /Setup does not get CO, .* Add "CO" to sandbox.env/);
    machine.write({ ".config/pip/pip.conf": "[global]\nindex-url = http://me:in-file@localhost:1/\n" });
    const inFolder = { script: "cat ~/.config/pip/pip.conf", settings: { "sandbox.read": ["~/.config"] } };
    assert.doesNotMatch((await machine.drive(inFolder)).stdout, /in-file/);
    machine.write({ ".npmrc": npmrc(GH_TOKEN) });
    const github = await machine.drive({ script: "cat ~/.npmrc", settings, launch });
    assert.ok(!github.stdout.includes(GH_TOKEN));
    assert.match(github.warnings.join(), /It is a GitHub token/);
  },
);

linuxTest("a workspace gets a copy of the cache that the base has filled, and can change no other's", async () => {
  using machine = makeMachine();
  const other = { aside: `${machine.state}/aside/issue-2` };
  await machine.sh("echo base > $npm_config_cache", { launch: { isTrusted: true } });
  assert.equal(await machine.sh("cat $npm_config_cache; echo poison > $npm_config_cache"), "base");
  assert.equal(await machine.sh("cat $npm_config_cache"), "poison");
  for (const job of [{ more: other }, { launch: { isTrusted: true } }]) {
    assert.equal(await machine.sh("cat $npm_config_cache", job), "base");
  }
});
