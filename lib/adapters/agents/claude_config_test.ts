import assert from "node:assert/strict";
import { choicesIn, commitAttribution } from "./claude_config.ts";

Deno.test("rule 14: an effort that /effort saved for a model is inherited, but raises the ceiling for no other", () => {
  const effortOf = (effortLevel, modelSettings) => choicesIn({ effortLevel, modelSettings }, {}).effort;
  assert.equal(effortOf("high", { opus: { effortLevel: "low" } }), "low");
  assert.equal(effortOf(undefined, { opus: { effortLevel: "low" }, sonnet: { effortLevel: "high" } }), "low");
  assert.equal(effortOf(undefined, { opus: { effortLevel: "xhigh" } }), "medium");
  assert.equal(effortOf("high", { opus: {}, sonnet: null }), "high");
});

Deno.test("a variable in the operator's settings beats the shell's, and either beats a saved choice", () => {
  const saved = { model: "opus", effortLevel: "high" };
  const shell = { ANTHROPIC_MODEL: "sonnet", CLAUDE_CODE_EFFORT_LEVEL: "max" };
  const env = { ANTHROPIC_MODEL: "haiku", CLAUDE_CODE_EFFORT_LEVEL: "low" };
  assert.deepEqual(choicesIn(saved, {}), { model: "opus", effort: "high" });
  assert.deepEqual(choicesIn(saved, shell), { model: "sonnet", effort: "max" });
  assert.deepEqual(choicesIn({ ...saved, env }, shell), { model: "haiku", effort: "low" });
});

Deno.test("commits are attributed as the operator's settings say", () => {
  assert.match(commitAttribution({}), /^Co-Authored-By: Claude/);
  assert.equal(commitAttribution({ attribution: { commit: "Assisted-by: AI" } }), "Assisted-by: AI");
  assert.equal(commitAttribution({ attribution: { commit: "" } }), "");
  assert.equal(commitAttribution({ includeCoAuthoredBy: false }), "");
});
