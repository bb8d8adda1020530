import assert from "node:assert/strict";
import { Origin, pushResult } from "./origin.ts";

Deno.test("rule 11: nothing is pushed to the default branch, however it is spelled", async () => {
  for (const branch of ["main", "refs/heads/main"]) {
    const updates = [{ branch: "issue-1", commit: "a" }, { branch, commit: "a" }];
    await assert.rejects(new Origin(undefined, "main", {}).push(updates), /never pushes to the default branch/);
  }
});

Deno.test("a push that lost a race is told from one that was refused", () => {
  const result = (why, stderr = "") => pushResult({ code: 1, stdout: `!\ta:refs/heads/b\t${why}\n`, stderr });
  assert.deepEqual(result("[rejected] (stale info)"), { kind: "overtaken" });
  assert.deepEqual(result("[remote rejected] (hook declined)", "remote: No.\n"), {
    kind: "refused",
    why: "[remote rejected] (hook declined) No.",
  });
});
