import assert from "node:assert/strict";
import { plain } from "../../base/terminal.ts";
import { NO_RUNS } from "../../core/runs/run.ts";
import { renderMarkdown, renderReport } from "./render.ts";

const shown = (more) => {
  const report = { ...NO_RUNS, repo: "acme/app", shift: "s", ended: "it is over", elapsed: 1_000, issues: [], ...more };
  return [renderReport(report).map(plain).join("\n"), renderMarkdown(report)];
};

Deno.test("an empty batch says so", () => {
  for (const text of shown({})) assert.match(text, /no issues[;.] 0 runs/);
});

Deno.test("the merge order names a blocker that it leaves out, such as a draft", () => {
  const issues = [{
    ...NO_RUNS,
    number: 4,
    title: "",
    result: "green",
    blockers: [3],
    decisions: [],
    pull: { number: 7 },
  }];
  const nothing = { conflicts: [], clashes: [], citations: [], culprits: [] };
  const integration = { ...nothing, order: [4], waiting: [{ issue: 4, on: [3] }], result: "green", gate: "make" };
  for (const text of shown({ issues, integration })) {
    assert.match(text, /#4 merges, and make passes\.\n.*#4 holds the work of #3, which is not in this order/);
  }
});
