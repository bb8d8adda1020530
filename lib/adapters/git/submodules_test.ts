import assert from "node:assert/strict";
import { resolveUrl } from "./submodules.ts";

Deno.test("a submodule's relative address starts from its parent's", () => {
  assert.equal(resolveUrl("https://github.com/acme/app.git", "../lib.git"), "https://github.com/acme/lib.git");
  assert.equal(resolveUrl("git@github.com:acme/app.git", "../../other/lib"), "git@github.com:other/lib");
  assert.equal(resolveUrl("/srv/app", "./lib"), "/srv/app/lib");
  assert.equal(resolveUrl("/srv/app", "git@github.com:acme/lib"), "git@github.com:acme/lib");
});
