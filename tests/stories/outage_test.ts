// Failures that are not the issue's: chance, and what is wrong with the machine or the repository.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertMatches, builtBy, openBacklog } from "./support.ts";

Deno.test("a flaky gate and a flaky check are each run again and named, and nothing is paid for either", async () => {
  const failsOnce = (flag) =>
    `test ! -e issue-1.txt || test -e ${flag} || { touch ${flag}; echo Lost the race; exit 1; }`;
  const config = { verify: failsOnce("~/flags/gate"), sandbox: { write: ["~/flags"] } };
  await using stage = await openBacklog({
    repo: { files: { ".polako.jsonc": JSON.stringify(config) } },
    issues: [{ number: 1 }],
    ci: { lint: "true", unit: failsOnce("~/flaked") },
  });
  Deno.mkdirSync(join(stage.home, "flags"));
  const shift = stage.start(["polako", "drain", ...builtBy()]);
  await shift.waitFor(/flaky checks, which passed when run again: unit/);
  assertMatches(shift.output, /#1 the gate is flaky.*\n.*Lost the race/, /failed checks again before any repair: unit/);
  assert.doesNotMatch(shift.output, /attempt 2|repairing/);
  assert.match((await stage.report()).pulls[0].body, /The gate is flaky/);
});
