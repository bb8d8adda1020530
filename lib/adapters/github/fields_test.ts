import assert from "node:assert/strict";
import { toIssue } from "./fields.ts";

Deno.test("the latest edit of an issue counts once, whether or not its list of edits reaches it", () => {
  const [early, late] = [["2", "maintainer"], ["3", "stranger"]]
    .map(([editedAt, login]) => ({ editedAt, editor: { login } }));
  for (const nodes of [[early], [late, early]]) {
    const raw = { body: "", createdAt: "1", userContentEdits: { nodes }, lastEditedAt: "3", editor: late.editor };
    assert.deepEqual(toIssue(raw, "acme/app").events.map(({ by }) => by), ["maintainer", "stranger"]);
  }
});
