/** Holds our reading of Markdown to an independent one: micromark with GitHub's extensions, then a browser's parser. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { parseFragment } from "parse5";
import { visibleText } from "./visible.ts";

/**
 * Each `W` becomes a word of its own, so that it can be traced to the page. Three known differences are not drawn: we keep
 * a fence's language, read as Markdown what follows a comment that opens its line, and let a lone tag end a lazy paragraph.
 */
// deno-fmt-ignore
const PIECES = [
  " W ", " W ", " W ", "\n", "\n", "\n\n", "\r\n", "\n    ", "\n  ", "\n- ", "\n1. ", "\n> ", "\n# ", "\n---\n", "` ", "`` ",
  "\n```\n", "\n~~~\n", " *W* ", "\\", " < ", "\n\nW <!-- W ", " W <!-- W --> ", "\n\n<!-- W\n\nW -->\n\n", " W <?x W ?> ", "<b> W ",
  "</b> W ", "<div>", "</div>", '<span title="W"> W ', " W <script>", "</script> W ", ' [W](/u "W") ', " ![W](/u) ", " [W][a] ",
  '\n\n[a]: /u "W"\n\n', " [^n] ", "\n\n[^n]: W\n\nW ", "\n\nW | W\n-|-\nW | W | W\n\n",
];
const documents = fc.array(fc.constantFrom(...PIECES), { maxLength: 14, size: "max" }).map((pieces) => {
  let count = 0;
  return `start${pieces.join("").replaceAll("W", () => `word${++count}`)}`;
});

const wordsIn = (text) => [...new Set(text.match(/word\d+/g))].sort();
const textOf = (node) => node.nodeName === "#text" ? node.value : (node.childNodes ?? []).map(textOf).join(" ");

function pageOf(markdown) {
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  return textOf(parseFragment(html));
}

Deno.test("an agent is given the very words that micromark's page shows", async () => {
  await fc.assert(
    fc.property(documents, (text) => assert.deepEqual(wordsIn(visibleText(text)), wordsIn(pageOf(text)))),
    { numRuns: 2_000 },
  );
});
