import assert from "node:assert/strict";
import { didYouMean } from "./suggest.ts";

Deno.test("only a close word is suggested", () => {
  const suggest = (typed: string) => didYouMean(typed, ["status", "stats", "max-cost", "drain"]).slice(14, -1);
  const typed = ["stat", "drian", "MAX_COST", "max", "deploy", "", "x".repeat(1e6)];
  assert.deepEqual(typed.map(suggest), ["stats", "drain", "max-cost", "max-cost", "", "", ""]);
});
