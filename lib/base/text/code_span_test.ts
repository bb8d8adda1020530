import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { markdownSoup } from "../../../tests/trust/soup.ts";
import { splitMarkdown } from "../../core/trust/markdown.ts";
import { codeSpan } from "./code_span.ts";

Deno.test("a code span is one line, and keeps its backticks", () => {
  assert.deepEqual(["npm\n test", "echo `date`"].map(codeSpan), ["`npm test`", "`` echo `date` ``"]);
  assert.ok(codeSpan(hostile("` ")).startsWith("`` ` `"));
});

Deno.test("no text gets out of its code span", async () => {
  await fc.assert(fc.property(markdownSoup.filter(Boolean), (text) => {
    assert.deepEqual(splitMarkdown(codeSpan(text)).map(({ kind }) => kind), ["code"]);
  }));
});
