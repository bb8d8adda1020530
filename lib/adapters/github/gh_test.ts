import assert from "node:assert/strict";
import { scratchFolder } from "../../../tests/scratch.ts";
import { gh } from "./gh.ts";

Deno.test("rule 13: gh is told not to prompt, and to skip the work at its start that a request does not need", async () => {
  await using scratch = scratchFolder();
  Deno.symlinkSync("/bin/sh", `${scratch.path}/gh`);
  const args = ["-c", "echo $GH_PROMPT_DISABLED $GOGC $TCELL_MINIMIZE"];
  const { stdout } = await gh(args, { env: { PATH: scratch.path }, clearEnv: true });
  assert.equal(stdout, "1 400 1\n");
});
