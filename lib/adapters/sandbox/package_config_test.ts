import assert from "node:assert/strict";
import { basename } from "node:path";
import { scratchFolder } from "../../../tests/scratch.ts";
import { NPM, PIP } from "../../core/network/package_settings.ts";
import { tokenLeftOut } from "../../core/wording/network.ts";
import { writeRegistrySettings } from "./package_config.ts";

async function standIns(name, ...texts) {
  await using scratch = scratchFolder();
  const names = writeRegistrySettings(texts.map((text) => ({ name, text })), scratch.path);
  return Object.fromEntries(names.map((name) => [name, Deno.readTextFileSync(`${scratch.path}/${name}`)]));
}

Deno.test("npm's stand-in keeps its registries and whom it trusts, and no secret", async () => {
  const kept = "strict-ssl=false\nca[]=a\nca[]=b\nlegacy-peer-deps=true\n";
  const text =
    `\ufeff@co:registry = https://me@co:secret@npm.test/\r\n//npm.test/:_authToken=a\nkey=b\ncert=c\n${kept}`;
  assert.deepEqual(await standIns(NPM, text), { [NPM]: `@co:registry=https://npm.test/\n${kept}` });
  assert.deepEqual(await standIns(NPM, "_auth=secret\n; registry=https://old.test"), {});
});

Deno.test("pip's stand-in keeps each value with its own key, however the key is spelt, from all its files", async () => {
  const older = "[global]\n  timeout: 60\n  index-url = https://old.test\n[install]\nno-binary = a";
  const newer = "[global]\nINDEX_URL = https://py.test\nother =\n  https://other.test\n" +
    "find-links =\n    https://me:secret@a.test\n# note\n\n\thttps://b.test\n";
  assert.deepEqual(await standIns(PIP, older, newer), {
    [PIP]: "[global]\ntimeout=60\nindex-url=https://py.test\nfind-links=\n  https://a.test\n  https://b.test\n" +
      "[install]\nno-binary=a\n",
  });
});

Deno.test("a stand-in names a copy of the certificates that its config trusts, without a key beside them", async () => {
  await using scratch = scratchFolder();
  const pem = (kind) => `-----BEGIN ${kind}-----\nAAAA\n-----END ${kind}-----\n`;
  Deno.writeTextFileSync(`${scratch.path}/ca.pem`, pem("PRIVATE KEY") + pem("CERTIFICATE"));
  for (const [name, key] of [[NPM, "cafile"], [PIP, "[global]\ncert"]]) {
    const files = await standIns(name, `${key} = ${scratch.path}/ca.pem`);
    assert.equal(files[basename(files[name].trim())], pem("CERTIFICATE"));
  }
});

Deno.test("the operator is told of the settings that commands do not get", () => {
  const notice = (name, text) => tokenLeftOut(`~/${name}`, { name, text });
  assert.equal(notice(NPM, "registry=https://npm.test\nprefix=/x\ninit-author-name=Me"), undefined);
  assert.equal(
    notice(NPM, "node-linker=hoisted"),
    `The sandbox's copy of ~/.npmrc leaves out node-linker. If the work needs it, add "~/.npmrc" to sandbox.read in your config.`,
  );
  assert.match(notice(PIP, "[global]\nproxy = http://proxy.test"), /leaves out proxy\. .* only in https_proxy/);
  assert.match(
    notice(".yarnrc.yml", 'npmRegistryServer: "https://yarn.test"'),
    /hides ~\/.yarnrc.yml, which names a reg/,
  );
});

Deno.test("a token alone gets the notice too, unless it is for npm's public registry", () => {
  const notice = (host) => tokenLeftOut("~/.npmrc", { name: NPM, text: `//${host}/:_authToken=made-up\n` });
  assert.match(notice("npm.test"), /^Setup does not get the registry token in ~\/.npmrc\. .* Only setup then sees/);
  assert.equal(notice("registry.npmjs.org"), undefined);
});
