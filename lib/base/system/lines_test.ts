import assert from "node:assert/strict";
import * as fc from "fast-check";
import { lineSplitter } from "./lines.ts";

Deno.test("lines come out the same wherever the bytes were split", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string({ unit: "grapheme" })), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const [bytes, read] = [new TextEncoder().encode(lines.map((line) => `a${line}\n`).join("")), []];
      const sink = lineSplitter((line) => read.push(line.slice(1)), 10_000);
      for (let at = 0; at < bytes.length; at += size) sink(bytes.subarray(at, at + size));
      assert.deepEqual(read, lines);
    }),
  );
});
