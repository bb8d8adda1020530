import { PROPOSED } from "../core/backlog/labels.ts";
import { shellLine } from "../base/text/shell.ts";

/** The one command that approves these proposals. Older gh edits one issue at a time. */
export function approveCommand(repo: string, issues: readonly number[], gateLabel?: string): string {
  const flags = shellLine(["--remove-label", PROPOSED, ...(gateLabel ? ["--add-label", gateLabel] : []), "-R", repo]);
  return issues.length === 1
    ? `gh issue edit ${issues[0]} ${flags}`
    : `echo ${issues.join(" ")} | xargs -n1 gh issue edit ${flags}`;
}
