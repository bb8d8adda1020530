import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HOSTILE_LENGTH } from "../../../tests/trust/hostile.ts";
import { Stop } from "../../base/stop.ts";
import { checkProposals } from "./proposals_check.ts";
import { roadmapProposals } from "./roadmap.ts";

/** `epic > task` for each proposal. */
function shape(document: string) {
  const proposals = roadmapProposals(document, "docs/ROADMAP.md");
  return proposals.map(({ title, parent }) =>
    parent ? `${proposals.find(({ id }) => id === parent)!.title} > ${title}` : title
  );
}

const CLEAN =
  "# Roadmap\n\n## Accounts\n\n- [ ] Login\n- [x] Logout\n- [ ] Profile\n  - [ ] Avatar\n\n## Done\n- [x] All\n";

Deno.test("a roadmap reads the same however it was saved or typed", () => {
  const forms = [
    CLEAN,
    `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
    CLEAN.replaceAll("\n", "\r"),
    CLEAN.replaceAll("\n- ", "\r\n- ").trimEnd(),
    CLEAN.replaceAll("\n", "  \n\n"),
    CLEAN.replaceAll("- [", "* [").replaceAll("[x]", "[X]"),
    CLEAN.replaceAll("- [", "1. [").replace("  1.", "\t1)"),
    CLEAN.replaceAll("- [ ] ", "-[]"),
    CLEAN.replaceAll(" ", "\u00a0"),
    CLEAN.replace("# Roadmap", "Roadmap\n===").replace(/## (.*)/g, "$1\n-----"),
    CLEAN.replace("## Accounts", "## **Accounts** ##"),
    CLEAN.replace(/^/gm, "> "),
    `---\ntitle: Plans\n---\n${CLEAN}---\n`,
    `${CLEAN}\n\`\`\`md\n- [ ] Code\n\`\`\`\n<!--\n- [ ] Hidden\n-->\n- [ ] #12\n- [ ] ~~Dropped~~\n- [ ]\n- [x](url)\n`,
  ];
  for (const form of forms) {
    assert.deepEqual(shape(form), ["Accounts", "Accounts > Login", "Accounts > Profile", "Profile > Avatar"], form);
  }
});

Deno.test("a heading is an epic unless it titles the document, and each title is plain text and unique", () => {
  assert.deepEqual(shape("# Roadmap\n- [ ] A"), ["A"]);
  assert.deepEqual(shape("# 里程碑\n- [ ] تسجيل الدخول"), ["里程碑", "里程碑 > تسجيل الدخول"]);
  assert.deepEqual(shape("- [x] A\n  - [ ] B\n- plain\n  - [ ] C"), ["B", "C"]);
  assert.deepEqual(shape("- [ ] Use [the\ndocs](http://a.b) of `a**b**`"), ["Use the docs of `a**b**`"]);
  assert.deepEqual(shape("## A\n- [x] Test\n## B\n- [ ] Test\n- [ ] test"), ["B", "B > Test (B)", "B > test (B) 2"]);
  assert.deepEqual(shape("- [ ] a\n- [ ] a 3\n- [ ] a"), ["a", "a 3", "a 4"]);
  assert.deepEqual(shape("- [x] All done"), []);
});

Deno.test("an item's bullets and paragraphs go into its body, and the next section's do not", () => {
  const [proposal] = roadmapProposals("\n- [ ] Login\n  - by email\n\n  Later by phone.\n\nUnrelated.", "a b.md");
  assert.match(proposal!.body, /^## Summary\n\nLogin\n\n- by email\n\nLater by phone.\n\n## Why now[^]*`a b.md:2`/);
});

Deno.test("a Kiro task is part of the one that its number names, and its star and notes are no part of its title", () => {
  const tasks = [
    "- [ ] 1. Store\n  - [ ]* 1.1 Open\n    _Requirements: 1.2_",
    "- [ ] 2. Search\n- [ ]\\* 2.1 Index _Requirements: 2.1_\n- [ ] **2.1.1 Titles**\n  **Property 1: order**",
    "- [x] 3. Done\n- [ ] 3.1 Left\n- [ ] 2.2 Rank\n- [ ] *Very* last",
  ].join("\n\n");
  assert.deepEqual(shape(tasks), [
    "1. Store",
    "1. Store > 1.1 Open",
    "2. Search",
    "2. Search > 2.1 Index",
    "2.1 Index > 2.1.1 Titles",
    "3.1 Left",
    "2. Search > 2.2 Rank",
    "*Very* last",
  ]);
  assert.match(roadmapProposals(tasks, "tasks.md")[3]!.body, /_Requirements: 2.1_/);
  assert.deepEqual(shape("- [ ] 2 factors\n- [ ] 2.1 release"), ["2 factors", "2.1 release"]);
});

Deno.test("prose, and text in another encoding, are refused with the remedy", () => {
  assert.throws(() => roadmapProposals("# Vision\n\nWords.\n- a bullet", "a b.md"), /polako plan 'a b.md'/);
  assert.throws(() => shape("\n- [ ] caf\ufffd"), /ROADMAP.md:2 is not UTF-8/);
});

Deno.test("any document gives a valid set or a message", async () => {
  const mark = fc.constantFrom("- [ ] ", "- [x] ", "# ", "### ", "- ", "---", "```", "> ", "");
  const text = fc.oneof(fc.constantFrom("a", "A", "a (a)", "a 2", "a (a) 2", "b"), fc.string({ unit: "binary" }));
  const line = fc.tuple(fc.nat(12), mark, text).map(([indent, ...rest]) => " ".repeat(indent) + rest.join(""));
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 40, size: "max" }), (lines) => {
      let proposals;
      try {
        proposals = roadmapProposals(lines.join("\n"), "x.md");
      } catch (error) {
        return assert.ok(error instanceof Stop, String(error));
      }
      checkProposals(proposals);
    }),
    { numRuns: 500 },
  );
});

Deno.test("hostile documents ten times GitHub's limit end", () => {
  for (const piece of [" ", "#", "[", "[a](", "**", "> ", "~~", "a\n", "- [x] a\n", "# a\n", "-", "\n  b", "`"]) {
    const filler = piece.repeat(HOSTILE_LENGTH / 2 / piece.length);
    assert.ok(shape(`- [ ] first\n\n# h ${filler}.\n- [ ] t ${filler}.`).includes("first"));
  }
  const stairs = Array.from({ length: 50 }, (_, n) => `${"  ".repeat(n)}- [ ] step ${n}`).join("\n");
  checkProposals(roadmapProposals(stairs, "x.md"));
});
