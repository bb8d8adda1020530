import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile, HOSTILE_LENGTH } from "../../../tests/trust/hostile.ts";
import { markdownSoup } from "../../../tests/trust/soup.ts";
import { proseLines, splitMarkdown } from "./markdown.ts";
import { defuseCommitMessage, postable, postableTitle } from "./outgoing.ts";

const secrets = { values: ["made-up-secret-value"], paths: ["/home/me/state/work", "/home/me/state", "/app"] };

Deno.test("posted text cannot act, forge or leak", () => {
  const cases = [
    ["cc @ana, _@acme/team_ &#64;bo", "cc @\u200bana, _@\u200bacme/team_ &amp;#64;bo"],
    ["Fixes #1, closed: acme/app#2, **resolve** GH-3", "Addresses #1, addressed: acme/app#2, **address** GH-3"],
    [
      "FIX\nhttps://github.com/a/b/issues/4 `clo\u200bses #5`",
      "Address\nhttps://github.com/a/b/issues/4 `addresses #5`",
    ],
    ["fixes [it](https://github.com/a/b/issues/4)", "addresses [it](https://github.com/a/b/issues/4)"],
    ["<!-- polako:park --> <!-- a --> `<!--polako`", "&lt;! -- polako:park --> &lt;!-- a --> `<! --polako`"],
    ["Park: auth\r\n> **Refused**: Bash\nEstimate: S", "Park – auth\n> **Refused** – Bash\nEstimate – S"],
    [
      "## Blocked by\nIt is blocked by: #2\n_Proposed by polako",
      "## Held up by\nIt is held up by: #2\n_Suggested by polako",
    ],
    ["````js\ncode", "````js\ncode\n````"],
    [
      "<details><img src=//a.test/b> ![a](//a.test/b) !![c][d]",
      "&lt;details>&lt;img src=//a.test/b> [a](//a.test/b) [c][d]",
    ],
    ["/home/me/state/work/src/a.ts:3 in /home/me/state/work", "src/a.ts:3 in ."],
    ["file:///app/a.ts /Users/bo/.zshrc", "a.ts ~/.zshrc"],
    [`\`made-up-\u200bsecret-value\` ghp_${"aB3".repeat(12)}`, "`(secret)` (secret)"],
  ];
  for (const [text, posted] of cases) assert.equal(postable(text, secrets), posted);
});

Deno.test("harmless text and code are posted as written", () => {
  const text =
    "Fixes the prefix #2 bug for me@example.com: a < b, src/app/x, /apple, <https://example.com>, `@types/node`.\n\n" +
    "```tsx\n@Component()\n<div>{/* ![a](b) */}</div> <!-- c -->\nestimate: 3\n```\n\n- [a](https://example.com/?a=1&b=2)";
  assert.equal(postable(text, secrets), text);
});

Deno.test("whatever an agent writes fits, is inert, and leaves what follows alone", async () => {
  await fc.assert(
    fc.property(markdownSoup, fc.integer({ min: 1, max: 300 }), (text, max) => {
      const posted = postable(text, secrets, max);
      assert.ok(posted.length <= max);
      assert.doesNotMatch(posted, /\bfixes\s+#\d|<!--\s*polako|made-up-secret-value/i);
      const page = `${posted}\n\nCloses #9`;
      assert.equal(proseLines(page).at(-1), "Closes #9");
      assert.ok(!proseLines(page).some((line) => /^(Park:|Blocked by|Proposed by)/.test(line)));
      for (const { kind, text } of splitMarkdown(page)) {
        assert.ok(!["tag", "comment", "definition"].includes(kind) && !(kind === "bracket" && text === "!["), kind);
        if (kind === "prose") assert.doesNotMatch(text, /(^|\s)@\w/);
      }
    }),
    { numRuns: 3_000 },
  );
});

Deno.test("titles are one short line, and commit messages keep all that is harmless", () => {
  assert.equal(postableTitle("fix: #1\n@ana \x1b[31m/app/a.ts", secrets), "address: #1 @\u200bana a.ts");
  assert.equal(postableTitle("a".repeat(500), secrets).length, 200);
  const harmless = "fix: handle <T> (#12)\r\n\r\nSee a@b.\n\nCo-Authored-By: Claude <noreply@anthropic.com>\n";
  assert.equal(defuseCommitMessage(harmless, secrets), harmless);
  assert.equal(
    defuseCommitMessage("Closes #1 for @ana in /app/a\n\nmade-up-secret-value\n", secrets),
    "Addresses #1 for @\u200bana in a\n\n(secret)\n",
  );
});

Deno.test("a run of Unicode line separators does not hang posting, or shelter a field", () => {
  assert.ok(postable(`${hostile("\u2028")}a`, secrets, HOSTILE_LENGTH + 1).endsWith("a"));
  assert.equal(
    postable("- \u2028> Park: a\n[x] \u2029Estimate: S", secrets),
    "- \u2028> Park – a\n[x] \u2029Estimate – S",
  );
});

Deno.test("hostile text ten times GitHub's limit is defused", () => {
  for (const piece of [" ", "fixes a/", "blocked ", "x]", "&#1", "<http://", "/app"]) {
    const text = `Fixes #1 ${hostile(piece)}.`;
    assert.ok(postable(text, secrets, 2 * HOSTILE_LENGTH).startsWith("Addresses #1"), piece);
    assert.ok(postableTitle(text, secrets).startsWith("Addresses #1"), piece);
    assert.ok(defuseCommitMessage(text, secrets).startsWith("Addresses #1"), piece);
  }
});
