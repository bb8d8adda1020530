import assert from "node:assert/strict";
import { nothingObserved, observe } from "../adapters/agents/events.ts";
import { usageOf } from "./recorder.ts";

function tokensAfter(result) {
  const seen = nothingObserved();
  observe(seen, JSON.stringify({ type: "result", total_cost_usd: 3, ...result }));
  return usageOf({ seen, cost: 3, ending: { kind: "silent" }, started: 0, ended: 1 }, {}).tokens;
}

Deno.test("a result that counts no tokens leaves them unknown in the record, not zero", () => {
  assert.equal(tokensAfter({}), undefined);
  const byModel = { opus: { inputTokens: 5, outputTokens: 7 }, haiku: { inputTokens: 1 } };
  assert.deepEqual(tokensAfter({ model_usage_since_last_result: byModel }), {
    in: 6,
    out: 7,
    cache_read: 0,
    cache_write: 0,
  });
});
