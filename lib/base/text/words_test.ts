import assert from "node:assert/strict";
import * as fc from "fast-check";
import { clip, dollars } from "./words.ts";

Deno.test("a clipped text fits, and no character is cut in half", async () => {
  await fc.assert(fc.property(fc.string({ unit: "grapheme" }), fc.integer({ min: 1, max: 12 }), (text, max) => {
    const clipped = clip(text, max);
    return clipped.length <= max && clipped.isWellFormed() && (text.length > max || clipped === text);
  }));
});

Deno.test("a cost that was not reported is not shown as zero", () => {
  assert.deepEqual([0, 1.5, null, undefined].map(dollars), ["$0.00", "$1.50", "cost unknown", "cost unknown"]);
});
