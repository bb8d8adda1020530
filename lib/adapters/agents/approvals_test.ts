import assert from "node:assert/strict";
import { approverFor } from "./approvals.ts";

const approver = (more) =>
  approverFor({ permissionMode: "acceptEdits", unconfined: false, tools: [], addTools: [], ...more }, "/state/issue-1");

Deno.test("ordinary dotfiles of the workspace may be written, and nothing of git's, Claude Code's or outside it", () => {
  const writes = (file_path) => approver()("Write", { file_path });
  const allowed = [".husky/pre-commit", "/state/issue-1/.npmrc", ".gitmodules", ".claude/skills/a/SKILL.md"];
  assert.deepEqual(allowed.filter(writes), allowed);
  assert.deepEqual(
    [".git/hooks/x", ".claude/settings.json", ".mcp.json", "../.npmrc", "/home/a/.bashrc"].filter(writes),
    [],
  );
  assert.equal(approver()("WebFetch", { url: "https://example.com" }), false);
});

Deno.test("a command is approved only in the sandbox, and where the operator has not narrowed the tools", () => {
  const runs = (more, command = "echo x > .npmrc") => approver(more)("Bash", { command });
  assert.deepEqual(
    [runs(), runs({ unconfined: true }), runs({ tools: ["Bash(git:*)"] }), runs({ permissionMode: "plan" })],
    [true, false, false, false],
  );
  assert.equal(runs({}, "echo x > .git/config"), false);
});
