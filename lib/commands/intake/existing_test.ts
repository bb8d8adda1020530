import assert from "node:assert/strict";
import { existingOf } from "./existing.ts";

Deno.test("an issue that was closed as a duplicate is declined, not done", () => {
  const closed = (stateReason) => existingOf({ body: "", state: "CLOSED", stateReason, labels: { nodes: [] } });
  const reasons = ["DUPLICATE", "NOT_PLANNED", "COMPLETED", null];
  assert.deepEqual(reasons.map((reason) => closed(reason).isDeclined), [true, true, false, false]);
});
