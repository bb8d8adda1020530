import assert from "node:assert/strict";
import { customsOf } from "./customs.ts";

const found = (more) => customsOf({ labels: [], messages: [], hasDcoConfig: false, viewer: "me", ...more });

Deno.test("priority labels are proposed highest first, in the repository's own spelling", () => {
  assert.deepEqual(found({ labels: ["P2", "bug", "p0-critical", "P1", "p2p", "python3"] }).priority, [
    "p0-critical",
    "P1",
    "P2",
  ]);
  assert.deepEqual(found({ labels: ["priority: low", "High Priority", "priority/medium", "urgent", "low"] }).priority, [
    "urgent",
    "High Priority",
    "priority/medium",
    "priority: low",
  ]);
});

Deno.test("sign-off, reviewers, labels and drafts are proposed only where the repository shows them", () => {
  const plain = { messages: ["a", "b\n\nSigned-off-by: dependabot[bot] <x>"], labels: ["bug"] };
  assert.deepEqual(found({ ...plain, contributing: "If it is unfinished, please open it as a draft." }), {});
  assert.deepEqual(
    found({
      labels: ["AI-generated"],
      messages: ["a\n\nSigned-off-by: A <a@example.com>"],
      codeowners: "*.js @js\r\n* @Me @ann @acme/core bob@example.com # @old\r\n",
      contributing: "Please open pull requests as drafts.",
    }),
    { pullLabels: ["AI-generated"], reviewers: ["ann", "acme/core"], signoff: true, draft: true },
  );
});
