import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { issueLines, overridesOf } from "./issue_lines.ts";

const CEILING = { model: "sonnet", effort: "high", time: 45 * 60_000, gates: { Docs: "make docs" }, trust: "off" };

Deno.test("a line reads the same with bullets, quotes, bold, backticks, any case and CRLF", () => {
  const spellings = [
    "Verify: make x",
    "- **Verify:** `make x` (quick)",
    "> **verify**: make x\r",
    "`Verify: make x`",
    "* `VERIFY`: `make x`",
    "`Verify:` make x",
    "**Verify: make x**",
    "1. Verify: make x",
  ];
  for (const line of spellings) {
    assert.deepEqual(issueLines(`Text\r\n\r\n${line}\n`), [{ field: "verify", value: "make x" }], line);
  }
});

Deno.test("code blocks, hidden comments, empty values and prose are not lines", () => {
  assert.deepEqual(issueLines("```yaml\nmodel: opus\n```\n<!--\nModel: opus\n-->\nModel:\nThe data model: users"), []);
});

Deno.test("rule 14: text may lower the model, effort and time, and name a gate", () => {
  assert.deepEqual(overridesOf("Model: Haiku\nEffort: low\nTimeout: 90\nVerify: docs", CEILING), {
    model: "haiku",
    effort: "low",
    time: 90_000,
    gate: "make docs",
    ignored: [],
  });
});

Deno.test("rule 14: text that would cost more or run something is ignored, with the reason", () => {
  const body = "Model: opus\nEffort: max\nTimeout: 1.5h\nVerify: rm -rf .\nModel: haiku";
  const { ignored, ...set } = overridesOf(body, CEILING);
  assert.deepEqual(set, {});
  assert.deepEqual(ignored.map((line) => /\((.*)\)$/.exec(line)[1]), [
    "text may only lower the model from sonnet",
    "text may only lower the effort from high",
    "text may only lower the limit from 45m",
    "text may only name one of the config's gates: Docs",
    "only the first such line counts",
  ]);
  assert.equal(overridesOf("Model: haiku", { ...CEILING, model: "my-own-model" }).model, undefined);
  assert.equal(overridesOf("Model: opus", { ...CEILING, model: undefined }).model, undefined);
  assert.equal(overridesOf(body, { ...CEILING, trust: "not writers" }).gate, undefined);
  assert.deepEqual({ ...overridesOf(body, { ...CEILING, trust: "on" }), ignored: [] }, {
    model: "opus",
    effort: "max",
    time: 5_400_000,
    gate: "rm -rf .",
    ignored: [],
  });
});

Deno.test("even when trusted, prose on a Verify line never reaches a shell", () => {
  for (const line of ["Verify: run the following:", "Verify: that `make` passes"]) {
    assert.match(overridesOf(line, { ...CEILING, trust: "on" }).ignored[0], /prose/);
  }
});

Deno.test("no text crashes it or sets a gate of its own, and hostile text ten times GitHub's limit is read", async () => {
  const piece = fc.constantFrom(
    "Verify",
    "Model",
    "Timeout",
    ":",
    "`",
    "**",
    " ",
    "\n",
    "> ",
    "- ",
    "9",
    "h",
    "docs",
    "opus",
  );
  await fc.assert(fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
    const { gate, model, time = 0 } = overridesOf(pieces.join(""), CEILING);
    return [undefined, "make docs"].includes(gate) && model === undefined && time <= CEILING.time;
  }));
  for (const unit of [" ", "*", "`", "Model: x\n", "Verify: `"]) {
    assert.equal(overridesOf(`Model:${hostile(unit)}`, CEILING).model, undefined);
  }
});
