import assert from "node:assert/strict";
import { settingsForRun } from "./claude_home.ts";

Deno.test("a variable in the operator's settings does not beat one that polako sets for the run", () => {
  const env = {
    BASH_MAX_TIMEOUT_MS: 1234,
    CLAUDE_CODE_EFFORT_LEVEL: "max",
    CLAUDE_CONFIG_DIR: "/x",
    AWS_REGION: "north",
  };
  const ours = { BASH_MAX_TIMEOUT_MS: "1800000", CLAUDE_CODE_EFFORT_LEVEL: "" };
  assert.deepEqual(settingsForRun({ env }, {}, ours).env, { AWS_REGION: "north" });
});

Deno.test("a run inherits the effort that /effort saved for a model, and the operator's cap on it", () => {
  const own = { modelSettings: { opus: { effortLevel: "low" } }, maxEffortLevel: "high" };
  const { modelSettings, maxEffortLevel } = settingsForRun(own, {}, {});
  assert.deepEqual({ modelSettings, maxEffortLevel }, own);
});
