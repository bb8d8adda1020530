import assert from "node:assert/strict";
import { settingsForRun } from "./claude_home.ts";

Deno.test("behind the gateway, a run's settings hold neither a key nor the command that prints one", () => {
  const own = { apiKeyHelper: "print-key", env: { ANTHROPIC_API_KEY: "key" } };
  assert.deepEqual(settingsForRun(own, false), { permissions: {}, disableAllHooks: true });
  assert.equal(settingsForRun(own, true).apiKeyHelper, "print-key");
});

Deno.test("a run inherits the effort that /effort saved for a model, and the operator's cap on it", () => {
  const own = { modelSettings: { opus: { effortLevel: "low" } }, maxEffortLevel: "high" };
  const { modelSettings, maxEffortLevel } = settingsForRun(own, false);
  assert.deepEqual({ modelSettings, maxEffortLevel }, own);
});
