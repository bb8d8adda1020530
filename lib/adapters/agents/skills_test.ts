import assert from "node:assert/strict";
import { SKILLS } from "./skills.ts";

Deno.test("a run is handed no AGENTS.md and no nested CLAUDE.md, so every skill has the agent read them", () => {
  for (const [name, text] of Object.entries(SKILLS)) {
    assert.match(text.replace(/\s+/g, " "), /CLAUDE\.md and AGENTS\.md[^.]* root and [^.]*folder/, name);
  }
});
