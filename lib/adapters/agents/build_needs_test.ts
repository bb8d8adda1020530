import assert from "node:assert/strict";
import { buildNeeds } from "./build_needs.ts";

const OPERATOR = {
  OPENAI_API_KEY: "a",
  OPENAI_BASE_URL: "https://own.test/v1",
  GROQ_API_KEY: "b",
  ANTHROPIC_API_KEY: "c",
  MY_KEY: "d",
};
const needs = (buildCmd, names) => buildNeeds({ buildCmd, "sandbox.env": names }, OPERATOR);

Deno.test("a build command gets the keys that are named for it and their hosts, and Claude's login only if it asks", () => {
  assert.deepEqual(needs("tool --key $MY_KEY < .claude/notes", ["OPENAI_*", "MY_KEY"]), {
    env: { OPENAI_API_KEY: "a", MY_KEY: "d" },
    hosts: ["api.openai.com", "https://own.test/v1"],
    usesClaude: false,
  });
  for (const asked of [needs("tool", ["ANTHROPIC_API_KEY"]), needs("cat brief | claude -p", [])]) {
    assert.deepEqual(asked, { env: {}, hosts: [], usesClaude: true });
  }
});
