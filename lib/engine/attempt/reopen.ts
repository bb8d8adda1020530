import { shortSha } from "../../base/text/words.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { rescueMessage } from "../../core/wording/commits.ts";
import type { Workspace } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";
import type { Assignment } from "./work.ts";

/** The workspace's commit, once what was uncommitted is part of it. */
export async function collectHead({ issue, workspace }: Assignment, fallback: string): Promise<string> {
  return (await workspace.collect(fallback, rescueMessage(issue.number))).head;
}

/** What an earlier run left in the workspace, committed. Work from before the issue's last pull request ended is set aside. */
export async function leftover(
  tools: Tools<"git" | "emit">,
  snapshot: Snapshot,
  assignment: Assignment,
  fallback: string,
): Promise<string | undefined> {
  const { workspace } = assignment;
  const after = snapshot.pulls.get(workspace.branch)?.findLast(({ state }) => state !== "open")?.number;
  // A workspace whose first checkout was cut short holds nothing.
  if (workspace.note.disposable && !workspace.note.start) await workspace.remove();
  const head = workspace.exists ? await collectHead(assignment, fallback) : undefined;
  const isCurrent = workspace.memo.after === after;
  if (head && !isCurrent) {
    await setAside(tools, workspace, head);
    await workspace.remove();
  }
  workspace.memorize({ after });
  return isCurrent ? head : undefined;
}

/** Keeps commits that were never pushed under a ref of their own, before the workspace moves off them. */
export async function setAside(
  { git, emit }: Tools<"git" | "emit">,
  workspace: Workspace,
  head: string,
): Promise<void> {
  const { pushed, from } = workspace.memo;
  const isPushed = head === pushed?.local || head === pushed?.remote;
  const isUntouched = head === (from ?? workspace.note.start);
  if (isPushed || isUntouched) return;
  const ref = `refs/polako/kept/${workspace.name}-${shortSha(head)}`;
  await git.setRef(ref, head);
  emit({ kind: "work_set_aside", branch: workspace.branch, ref });
}
