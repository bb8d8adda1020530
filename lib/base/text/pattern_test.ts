import assert from "node:assert/strict";
import { anyOf, sequenceOf } from "./pattern.ts";

Deno.test("a part's alternatives stay its own, and the flags are those of the whole", () => {
  const size = sequenceOf({ amount: /^(\d+)/, unit: anyOf({ small: /b|kb/, large: /mb/ }), end: /$/ }, "i");
  assert.deepEqual(["1b", "20KB", "3mb", "kb", "1bx"].map((text) => size.exec(text)?.[1] ?? ""), [
    "1",
    "20",
    "3",
    "",
    "",
  ]);
});
