import assert from "node:assert/strict";
import { flawsOf } from "./flaws.ts";

Deno.test("a proposal needs criteria, and its pointers have to exist or be marked as new", async () => {
  const criteria = "## Acceptance criteria\r\n\r\n1. It adds.\r\n\r\n";
  const bodies = {
    epic: "The goal.",
    vague: "Make it better.\n\n## Acceptance criteria\n\n## Out of scope\n\nNothing.",
    sound:
      `${criteria}## Pointers\n- \`src/a.js:3\`, user.name, Node.js, https://x.org/a.html\n- src/b.js, which\n  is new`,
    later: "Write docs/c.md.\n- [ ] It works.\n\n## Pointers\n- `src/b.js`",
    lost: `See lib/x.py:12.\n\n${criteria}**Pointers**\n- Start from ./src/gone.js.\n- \`gone.go\``,
  };
  const proposals = Object.entries(bodies).map(([id, body]) => ({
    id,
    body,
    parent: id === "sound" ? "epic" : undefined,
  }));
  assert.deepEqual(Object.fromEntries(await flawsOf(proposals, () => Promise.resolve(new Set(["src/a.js"])))), {
    vague: ["It has no acceptance criteria."],
    lost: ["It points at files that do not exist: `lib/x.py`, `src/gone.js`, `gone.go`."],
  });
});
