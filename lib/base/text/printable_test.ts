import assert from "node:assert/strict";
import * as fc from "fast-check";
import { oneLine, printable } from "./printable.ts";

Deno.test("escape sequences go, and text in any script stays", () => {
  assert.equal(printable("\x1b[31mred\x1b[0m \x1b]0;title\x07日本語 👩‍💻\r\n\tשלום\u202e"), "red 日本語 👩‍💻\n\tשלום");
  assert.equal(oneLine(" a\n\u2028b\t c "), "a b c");
});

Deno.test("no mix of fragments leaves a control character", async () => {
  const unit = fc.constantFrom("\x1b", "[", "]", "2J", "\x07", "\x9b", "\r", "\n", "\b", "\u2066", "a", " ");
  await fc.assert(fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
    assert.doesNotMatch(oneLine(text), /[\p{Cc}\u2066]/u);
    assert.equal(printable(printable(text)), printable(text));
  }));
  assert.equal(printable("\x1b]".repeat(330_000)), "]".repeat(330_000));
});
