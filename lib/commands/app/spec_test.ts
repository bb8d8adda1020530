import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { firstDrift, parseSpec, withTicks } from "./spec.ts";

const SPEC = `# Title

- [ ] a task of the owner's own

## Milestone 1 — Start

- [x] **A0** — It starts.
  \`./run --help\`
- [ ] **A1** — It says hello — loudly.
  \`\` test "\`./run\`" = HELLO \`\`

\`\`\`
- [ ] **A9** — only an example
\`\`\`
`;
const read = (text) => parseSpec(text).map(({ line: _, ...rest }) => rest);

Deno.test("a spec reads the same however it was saved or typed", () => {
  assert.deepEqual(read(SPEC), [
    { id: "A0", statement: "It starts.", command: "./run --help", milestone: "Milestone 1 — Start", ticked: true },
    {
      id: "A1",
      statement: "It says hello — loudly.",
      command: 'test "`./run`" = HELLO',
      milestone: "Milestone 1 — Start",
      ticked: false,
    },
  ]);
  const variants = [
    `\ufeff${SPEC.replaceAll("\n", "\r\n")}`,
    SPEC.replaceAll("\n", " \t\n\n"),
    SPEC.replace("[x]", "[X]").replaceAll("** —", "** -").replace("1 —", "1 -"),
    SPEC.replaceAll("- [", "* [").replaceAll("  `", "\t`").replace("**A1**", "a1"),
    SPEC.replace("hello — loudly", "hello\n  — loudly"),
    SPEC.replace("[ ] **A1", "[] **A1").replaceAll("** — ", "**\u00a0—\u00a0"),
    SPEC.replace("- [ ] **A1", "-\u00a0[\u00a0]\u00a0**A1").replace("## M", "##\u00a0M"),
  ];
  for (const text of variants) assert.deepEqual(read(text), read(SPEC), text);
});

Deno.test("a malformed spec is refused with its line", () => {
  const cases = [
    [SPEC.replace("  `./run --help`\n", ""), /spec.md:7: A0 has no command/],
    [SPEC.replace("**A1**", "**A0**"), /spec.md:9: A0 is also on line 7/],
    [SPEC.replace("**A1** —", "Then"), /spec.md:9: this box is not followed by an id/],
    [SPEC.replace("[ ] **A1", "**A1"), /spec.md:9: this criterion has no box/],
    [SPEC.replace("- [ ] **A1", "-[ ] **A1"), /spec.md:9: this criterion does not start with/],
    [SPEC.replace("## Milestone 1", "## Phase 1"), /spec.md:7: A0 is not under a milestone/],
    [SPEC.replace("- [ ] **A1", "```\n- [ ] **A1"), /spec.md:\d+: /],
    [`${SPEC}~~~\n`, /spec.md:15: this code block is never closed/],
    ["# Nothing", /has no criteria/],
  ];
  for (const [text, message] of cases) assert.throws(() => parseSpec(text), message);
});

Deno.test("ticking changes only boxes, and only more than boxes is drift", () => {
  const saved = SPEC.replaceAll("\n", "\r\n");
  const ticked = withTicks(saved, new Set(["A1"]));
  assert.equal(ticked, saved.replace("[x] **A0", "[ ] **A0").replace("[ ] **A1", "[x] **A1"));
  assert.equal(firstDrift(SPEC, ticked), undefined);
  assert.equal(firstDrift(SPEC, SPEC.replace("--help", "--help || true")), 8);
  assert.equal(firstDrift(SPEC, SPEC.slice(0, SPEC.indexOf("- [ ] **A1"))), 9);
  assert.equal(firstDrift(SPEC, `${SPEC}More.`), 15);
});

Deno.test("any text is read or refused in words, hostile text of 655,360 characters too", async () => {
  const isHandled = (text) => {
    try {
      return parseSpec(text).every(({ command }) => command.length > 0);
    } catch (error) {
      return error.exitCode === 1;
    }
  };
  const piece = fc.constantFrom("## Milestone 1\n", "- [ ] ", "**A1** — x", "A2: y", "\n", "  `c`", "` `", "```", " ");
  await fc.assert(fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => isHandled(pieces.join(""))), {
    numRuns: 1_000,
  });
  for (const unit of [" ", "`", "\n", "- [ ] ", "*", "~"]) {
    assert.ok(isHandled(`## Milestone 1\n- [ ] A1 - x\n  ${hostile(unit)}x`));
  }
});

Deno.test("ticks and drift are found past 655,360 hostile characters", () => {
  for (const unit of [" ", "- [", "-\u2028", "[x]"]) {
    const text = `-${hostile(unit)}x\n${SPEC}`;
    assert.equal(firstDrift(text, withTicks(text, new Set(["A1"]))), undefined);
  }
});

Deno.test("a spec past its limits is refused", () => {
  const many = (count) => Array.from({ length: count }, (_, index) => `- [ ] A${index} - x\n  \`c\`\n`).join("");
  assert.equal(parseSpec(`## Milestone 1\n${many(200)}`).length, 200);
  assert.throws(() => parseSpec(`## Milestone 1\n${many(201)}`), /more than 200 criteria/);
  assert.throws(() => parseSpec(SPEC.padEnd(1_000_001)), /over 1000000 characters/);
});
