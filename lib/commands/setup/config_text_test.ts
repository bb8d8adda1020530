import assert from "node:assert/strict";
import { parseConfig } from "../../config/config.ts";
import { configOf, configText } from "./config_text.ts";

Deno.test("a duration is proposed as it was given, not rounded to two units", () => {
  for (const maxIssueTime of [0, 1_500, 90_000, 3_700_000, 88_200_000]) {
    assert.deepEqual(parseConfig(configText(configOf({ maxIssueTime })), "proposal"), { maxIssueTime });
  }
});
