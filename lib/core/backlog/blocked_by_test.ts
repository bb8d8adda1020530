import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { blockersInText } from "./blocked_by.ts";
import { nameOf } from "./references.ts";

const named = (body) => blockersInText(body, "acme/app").map(nameOf).join(" ");

Deno.test("blockers are read however people write them", () => {
  const bodies = [
    "## Blocked by\n\n- #3\n- #4\n\n## Notes\n\nSee #9",
    "\ufeff## BLOCKED BY:\r\n\r\n-#3\r\n-#4\r\n",
    "### 🚧 Blocked\u00a0by (2)\n1. [ ] #3 the parser\n\nAnd then #4",
    "## Blocked by #3/#4",
    "Blocked by\n---\n#3, #4\n\nNotes\n---\n#9",
    "**Blocked by**\n* #3\n* #4\n\n**Notes**\n#9",
    "Blocked by:\n\n- #3\n\n- #4\n\nPart of #9",
    "After #9. Blocked by: #3 and _#4_",
    "> **Blocked-by:** issue#3, PR #4",
    "- [x] blocked by #3\n2. Blocked by ACME/App#4",
    "| Blocked by | #3 https://github.com/acme/app/issues/4#issuecomment-1 |",
    "Depends on #3 and GH-4",
    "Depends on: #3, #4 — to be done first",
    "Add a cache. This depends on the parser (#3) and the lexer in #4. It came up in #9.",
    "Part of #9, blocked by #3 or #4",
    "Requires #3. Waiting for #4",
    "## Dependencies\n\n- Do not crash on empty input (#3)\n  - found in #9\n- #4 fixes what #9 broke\n\nIt came up in #9",
    "This is blocked by the following issues:\n1. #3\n2. [the lexer](https://github.com/acme/app/issues/4)",
    "**Prerequisites:** [#3](https://github.com/acme/app/issues/3),\n#4",
    "Must be done after #3; can't wait. (Blocked on #4)",
    "## Blockers\n\n| Issue | Why |\n|---|---|\n| #3 | as in #9 |\n| #4 | |",
    "Blocked by: #3 (see also #9), ~~#8~~, #4",
    "Blocked by: #3, #4. Related: #9",
    "Blocked by #3 and #4, but not #9",
    "Blocked by: #3 #4 | Blocks: #8, #9",
    "## Blocked by\n\n- #3\n- #4\n\n---\n\n#9",
    "## Blocked by\nBackend: #3\nFrontend: #4\n\nRelated:\n- #9",
    "Blocked by:\n- #3\n- #4\nSimilar work:\n- #9",
  ];
  for (const body of bodies) assert.equal(named(body), "#3 #4", body);
});

Deno.test("a blocker in another repository keeps its name, and counts once", () => {
  assert.equal(named("Blocked by: acme/lib#3, https://github.com/acme/lib/pull/3, #3"), "acme/lib#3 #3");
});

Deno.test("prose, code, comments and None name no blocker", () => {
  const bodies = [
    "This was blocked by #3 last year.",
    "Unblocked by: #3",
    "#4 blocked by #3",
    "## Blocked by\n\nNone, now that #3 is in.",
    "Blocked by: n/a (#3 is unrelated)",
    "```\nBlocked by: #3\n```",
    "## Blocked by\n<!-- such as #3 -->",
    "Blocked by: &#38; #3f3 #0",
    "## Blocked by\n\nNone.\n\nRelated: #2",
    "How fast it is depends on the cache, as #1 found.",
    "It depends on the cache, as #1 found.",
    "It no longer depends on #1. #2 depends on this.",
    "Not blocked by #1",
    "Requires Node 20, which #3 found",
    "Blocks #3",
    "- #4 (depends on #3)",
    "Write `Blocked by: #3` in the body",
  ];
  for (const body of bodies) assert.equal(named(body), "", body);
});

// deno-fmt-ignore
const PIECES = [
  "Blocked by", "blocked-by:", "## ", "**", "_", "#", "#1", "a/b", "/", "https://", "x.y", "-", " ", "\t", "\n", "\r", "`",
  "```", "<!--", "[x]", "[", "|", ">", "=", "é", "\ud800", "9",
];
const scraps = (maxLength) =>
  fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength }).map((all) => all.join(""));

Deno.test("any text gives distinct issue numbers, the same with CRLF", async () => {
  await fc.assert(fc.property(scraps(60), (body) => {
    const found = blockersInText(body, "acme/app");
    assert.ok(found.every(({ number }) => Number.isInteger(number) && number > 0 && number < 2 ** 31));
    assert.equal(new Set(found.map(nameOf)).size, found.length);
    if (!body.includes("\r")) assert.equal(named(body.replaceAll("\n", "\r\n")), named(body));
  }));
});

// At this size, time that grew with the square would never end.
Deno.test("655,360 hostile characters are read, and hide no blocker before them", async () => {
  await fc.assert(
    fc.property(scraps(3), (unit) => {
      const body = `## Blocked by\n\n#77\n\n${hostile(unit)}`;
      assert.equal(blockersInText(body, "acme/app")[0].number, 77);
    }),
    { numRuns: 8, examples: [[" "], ["a/"], ["blocked "], ["https://a/"], ["#"]] },
  );
});
