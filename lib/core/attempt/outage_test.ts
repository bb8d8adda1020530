import assert from "node:assert/strict";
import { pushOutage } from "./outage.ts";

Deno.test("a refused push is an outage if its rule holds for all, or if two issues meet it, unless it is about their files", () => {
  const isOutage = (why, last) => pushOutage(why, last) !== undefined;
  assert.ok(isOutage("GH013: Commits must have verified signatures."));
  assert.ok(!isOutage("issue-2: hook declined 3f2a9c1d"));
  assert.ok(isOutage("issue-13: hook declined 77e0b1aa", "issue-2: hook declined 3f2a9c1d"));
  assert.ok(!isOutage("hook declined", "something else"));
  for (const why of ["dump.bin exceeds the file size limit", "without `workflow` scope"]) {
    assert.ok(!isOutage(why, why));
  }
});
