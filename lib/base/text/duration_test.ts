import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { formatDuration, parseDuration } from "./duration.ts";

Deno.test("a duration needs a unit, except zero", () => {
  assert.deepEqual(["0", "250ms", "1.5H", " 1h 30m ", "2 d"].map(parseDuration), [
    0,
    250,
    5_400_000,
    5_400_000,
    172_800_000,
  ]);
  for (const text of ["", "5", "-1s", "1h30", "1,5h", "1 5m", "1e3s", "5min", hostile("1s")]) {
    assert.equal(parseDuration(text), undefined, text.slice(0, 20));
  }
});

Deno.test("a duration is shown in its two largest units", () => {
  assert.deepEqual([0, 20, 59_600, 200_000, 7_205_000, 100_800_000].map(formatDuration), [
    "0s",
    "0.1s",
    "1m",
    "3m 20s",
    "2h",
    "1d 4h",
  ]);
});

Deno.test("a shown duration reads back to within its smaller unit", async () => {
  await fc.assert(
    fc.property(fc.nat(2e9), (ms) => Math.abs(parseDuration(formatDuration(ms))! - ms) <= Math.max(500, ms / 24)),
  );
});

Deno.test("any text is a duration or none, hostile text ten times GitHub's limit included", async () => {
  const unit = fc.constantFrom(..."019.- \tmshdwE", "ms", "٣", "constructor");
  await fc.assert(fc.property(fc.string({ unit }), (text) => {
    const ms = parseDuration(text);
    return ms === undefined || (Number.isInteger(ms) && ms >= 0);
  }));
  for (const piece of ["1", " ", "1 ", "1.", "s "]) assert.equal(parseDuration(`1${hostile(piece)}!`), undefined);
});
