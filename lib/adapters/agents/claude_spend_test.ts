import assert from "node:assert/strict";
import { costOf } from "./claude_spend.ts";

const tokens = { in: 1_000, out: 100, cache_read: 0, cache_write: 0 };
const reply = { model: "an-opus", ...tokens };

Deno.test("a run costs what it reported, and on top of that what else passed the gateway", () => {
  const seen = { usage: { "another name": tokens } };
  const cost = (metered, reported) => costOf(metered, reported, seen)?.toFixed(4);
  assert.deepEqual([cost([], undefined), cost([], 0.5), cost([reply], 0.005)], [undefined, "0.5000", "0.0050"]);
  assert.deepEqual([cost([reply, reply, reply], 0.005), cost([reply, reply], undefined)], ["0.0170", "0.0120"]);
});
