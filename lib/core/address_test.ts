import assert from "node:assert/strict";
import { addressOfUrl, parseAddress } from "./address.ts";

const APP = { host: "github.com", owner: "acme", name: "app" };

Deno.test("every spelling of a remote names the same repository", () => {
  const urls = [
    "https://github.com/acme/app",
    "https://me:token@www.GitHub.com/acme/app.git/",
    "git@github.com:acme/app.git",
    "org-1@github.com:/acme/app",
    "ssh://git@ssh.github.com:443/acme/app.git",
  ];
  for (const url of urls) assert.deepEqual(addressOfUrl(url), APP, url);
});

Deno.test("a path, or a deeper URL, is not GitHub's address", () => {
  for (const url of ["/srv/acme/app.git", "../app", "file:///acme/app", "https://git.test/a/b/c", "https://a.b/c/.."]) {
    assert.equal(addressOfUrl(url), undefined, url);
  }
});

Deno.test("--repo takes a host or none, and refuses a bare name", () => {
  assert.deepEqual(parseAddress("github.com/acme/app"), APP);
  assert.deepEqual(parseAddress("acme/app"), { ...APP, host: undefined });
  assert.throws(() => parseAddress("app"), /--repo needs OWNER\/NAME/);
});
