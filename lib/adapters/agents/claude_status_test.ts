import assert from "node:assert/strict";
import { loginIn } from "./claude_status.ts";

Deno.test("on macOS, a subscriber whose login the sandbox hides is told what to type", () => {
  const problem = (confined) => loginIn('{"loggedIn": false}', "", confined, "darwin").problem;
  assert.match(problem(true), /Keychain.*`claude setup-token`, then `export CLAUDE_CODE_OAUTH_TOKEN=`/);
  assert.match(problem(false), /Run `claude auth login`/);
});
