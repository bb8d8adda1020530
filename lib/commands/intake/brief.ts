import { fenced } from "../../core/trust/markdown.ts";
import { visibleTitle } from "../../core/trust/visible.ts";
import type { Existing } from "./existing.ts";

/** What opens a drafting run. `task` is the sections that say what to do. */
export function draftingBrief(
  facts: { repo: string; commit: string; maxIssues: number; issues: readonly Existing[] },
  task: readonly string[],
): string {
  const titles = facts.issues.map(({ number, isOpen, title }) =>
    `#${number} ${isOpen ? "open" : "closed"}: ${visibleTitle(title)}`
  );
  return [
    "# polako brief",
    `Repository: ${facts.repo}, at ${facts.commit}, in your working directory.\n` +
    `Limit: at most ${facts.maxIssues} proposals, epics included. A longer list is refused whole.`,
    ...task,
    `## Existing issues\n\n${titles.length > 0 ? fenced(titles.join("\n")) : "None."}`,
  ].join("\n\n");
}
