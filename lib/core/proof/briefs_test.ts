import assert from "node:assert/strict";
import { reviewBrief } from "./briefs.ts";
import { sizeOf } from "./checks/size.ts";
import { NO_GATE, proofOf } from "./proof.ts";

Deno.test("a reviewer that starts beside the gate is told that no check has ended", () => {
  const brief = (...findings) => reviewBrief("The issue.", proofOf(findings, sizeOf([]), []), "");
  assert.match(brief(), /found so far\n\nNothing yet: they are still running\./);
  assert.match(brief(NO_GATE), /found so far\n\n```.*\n.*No gate is set/);
});
