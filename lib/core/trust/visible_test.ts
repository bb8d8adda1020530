import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { markdownSoup } from "../../../tests/trust/soup.ts";
import { visibleText, visibleTitle } from "./visible.ts";

const tags = (text: string) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));

Deno.test("what the page hides is dropped, and what is around it stays", () => {
  const hidden = [
    "<!-- EVIL -->",
    "<!--\n\nEVIL\n\n```\nEVIL\n```\n-->",
    "a <!-- `EVIL` --> b",
    "[//]: # (EVIL)",
    "[EVIL]: <>",
    "[a]: /url (EVIL)\n    -",
    "> - [x]:\n>   /url\n>   'EVIL\n>   EVIL'",
    '[a][b]\n\n[b]: /url "EVIL"\n[b]: /EVIL',
    "[^1]: EVIL\n\n    EVIL",
    "a[^b]\n\n[^b]: shown\n\n[^B]: EVIL",
    '[a](/url "EVIL") [a](/url "`EVIL`") [a](<EVIL words>) [](/EVIL) [ ](/EVIL)',
    "![EVIL](a.png) ![`EVIL` [a] EVIL](a.png)",
    "![EVIL][a]\n\n[a]: a.png",
    "![EVIL]\n\n[EVIL]: a.png",
    "[a][EVIL words]\n\n[EVIL words]: /url",
    '<img alt="EVIL" src="a.png"> <a title=\'`EVIL`\' href="/x">a</a> <EVIL-words> <a href="/EVIL"></a>',
    "<div\nEVIL ! data-x='>EVIL'>a</div>",
    "- <!-- EVIL\n\nEVIL\n\n<!-- EVIL -->",
    "<div>\n`<!-- EVIL -->`\n```\n<!-- EVIL -->\n```\n</div>",
    "a <?EVIL?> <![CDATA[EVIL]]> <!DOCTYPE EVIL>",
    "<template>\n\nEVIL\n\n</template>",
    "<style><!-- EVIL --></style>\n\na <svg><svg></svg>EVIL</svg>",
    "\\`<!-- EVIL -->`",
    "`a\n\n<!-- EVIL -->`",
    "- `a\n- <!-- EVIL -->`",
    "# `a\nb <!-- EVIL -->`",
    "http://example.com/`a <!-- EVIL -->`",
    "\u200b```\n<!-- EVIL -->\n\u200b```",
    "> ```\n<!-- EVIL -->",
    "- ```\n<!-- EVIL -->",
    "``` `\n<!-- EVIL -->",
    "```js EVIL words\ncode\n```",
    "a | b\n-|-\n`c | <!-- EVIL -->`\nd | e | EVIL",
    "text\n    <!-- EVIL -->",
    "- item\n\n    <!-- EVIL -->",
  ];
  for (const markup of hidden) {
    for (const ending of ["\n", "\r\n"]) {
      const seen = visibleText(`before\n\n${markup}\n\nafter`.replaceAll("\n", ending));
      assert.match(seen, /^before[^]*after$/, markup);
      assert.doesNotMatch(seen, /EVIL/, markup);
    }
  }
  for (const endless of ["<!-- a\n\nEVIL", "<div><!-- a\n\n--> EVIL", '<div title="a\n\nEVIL']) {
    assert.doesNotMatch(visibleText(endless), /EVIL/, endless);
  }
  assert.equal(visibleText(`a${tags("EVIL")}\u202e\u200d\ufe0f&#8203;&#xE0041;&shy;&zwj;b \`c\u200b\``), "ab `c`");
  assert.equal(visibleText(`😀\ufe0f\ufe01\u{e0100}🏴${tags("evil\x7f")}`), "😀\ufe0f🏴");
});

Deno.test("visible text and code stay as written", () => {
  const kept = [
    `👩‍👩‍👧 ❤️‍🔥 1️⃣ 👍🏽 🏴${tags("gbsct\x7f")} می‌خواهم क्‍ष 葛\u{e0100} שלום\u200f! Ђорђе`,
    "a < b && c > d, x <= 3, <3, &amp; &lt;!-- a --&gt; \\<!-- b --> <https://example.com> <me@example.com>",
    "`<!-- a -->` ``a ` <b c='d'>`` `&#8203;`",
    "```html\r\n<!-- a -->\r\n\r\n[//]: # (b)\r\n```\r\n",
    "1. step\n\n   ~~~\n   <!-- a -->\n   ~~~\n\n> ```\n> <T>\n> ```",
    "text\n\n    <!-- indented -->\n\n\t<T>",
    "- [ ] task [a](https://example.com/a_(b)) [b][c] [d] a[0][1] note[^1]\n\n[c]: /url\n[d]: /url\n\n[^1]: shown",
    "[Bug]: it fails on start\n\ntext\n[not]: definition",
    '<details><summary>Log</summary>\n\nline<br/>\n\n</details>\n\n<img src="a.png">',
    "Add a <script> tag. Wow![1]",
    "It fails on <!-- when\nthis follows.\n\nSo --> does <?php",
    'It drops <script src="a.js">run()</script>.\n\n<style>\nb { color: red }\n</style>',
    "| a | b |\n|---|---|\n| `c \\| d` | e |\n",
  ];
  for (const text of kept) assert.equal(visibleText(text), text);
  assert.equal(visibleTitle(` Fix <T>\u200b\x1b[2J ${tags("EVIL")}\nnow ❤️`), "Fix <T> now ❤️");
});

Deno.test("cleaning twice equals cleaning once", async () => {
  await fc.assert(
    fc.property(markdownSoup, (text) => {
      for (const clean of [visibleText, visibleTitle]) assert.equal(clean(clean(text)), clean(text));
    }),
    { numRuns: 3_000 },
  );
  const nested = visibleText("<".repeat(20) + "x>".repeat(20));
  assert.equal(visibleText(nested), nested);
});

Deno.test("a leading comment never shows, whatever it holds and whatever follows", async () => {
  await fc.assert(fc.property(markdownSoup, markdownSoup, (inside, after) => {
    assert.doesNotMatch(visibleText(`<!-- ${inside.replaceAll(">", "")} EVIL -->${after}`), /EVIL/);
  }));
});

Deno.test("hostile text ten times GitHub's limit is cleaned", () => {
  const pieces = [
    " ",
    "\u200b",
    "`",
    "> ",
    "- ",
    "<!--",
    "<a b='",
    "<svg>",
    "[a](",
    '[a](b "',
    "[a]: b\n",
    "a|b\n-|-\n",
  ];
  for (const piece of pieces) {
    assert.ok(visibleText(`a<!-- EVIL -->b\n\n${hostile(piece)}.`).startsWith("ab\n"), piece);
    assert.ok(visibleTitle(`a\u200bb ${hostile(piece)}.`).startsWith("ab "), piece);
  }
});
