import assert from "node:assert/strict";
import * as fc from "fast-check";
import { markdownSoup } from "../../../tests/trust/soup.ts";
import { proseLines, splitMarkdown } from "./markdown.ts";

Deno.test("prose lines keep their numbers, without fences and comments", () => {
  const text = "\ufeff# A\r\n```\r\nPark: a\r\n```\rb <!-- c --> `<!-- d -->`\n<!--\ne\n-->\nf";
  assert.deepEqual(proseLines(text), ["# A", "", "", "", "b  `<!-- d -->`", "", "", "", "f"]);
});

Deno.test("splitting loses no character and no line", async () => {
  await fc.assert(
    fc.property(markdownSoup, (text) => {
      assert.equal(splitMarkdown(text).map((piece) => piece.text).join(""), text);
      assert.equal(proseLines(text).length, text.split(/\r\n?|\n/).length);
    }),
    { numRuns: 2_000 },
  );
});
