import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Workspace } from "../../adapters/git/workspace.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { shortSha } from "../../base/text/words.ts";
import { rescueMessage } from "./attempt.ts";
import { memoOf, memorize } from "./memo.ts";
import type { Assignment } from "./work.ts";

/** The workspace's commit, once what was uncommitted is part of it. */
export async function collectHead({ issue, workspace }: Assignment, fallback: string): Promise<string> {
  return (await workspace.collect(fallback, rescueMessage(issue.number))).head;
}

/** What an earlier run left in the workspace, committed. Work from before the issue's last pull request ended is set aside. */
export async function leftover(
  shift: Shift,
  snapshot: Snapshot,
  assignment: Assignment,
  fallback: string,
): Promise<string | undefined> {
  const { workspace } = assignment;
  const after = snapshot.pulls.get(workspace.branch)?.findLast(({ state }) => state !== "open")?.number;
  // A workspace whose first checkout was cut short holds nothing.
  if (workspace.note.disposable && !workspace.note.start) await workspace.remove();
  const head = workspace.exists ? await collectHead(assignment, fallback) : undefined;
  const isCurrent = memoOf(workspace).after === after;
  if (head && !isCurrent) {
    await setAside(shift, workspace, head);
    await workspace.remove();
  }
  memorize(workspace, { after });
  return isCurrent ? head : undefined;
}

/** Keeps commits that were never pushed under a ref of their own, before the workspace moves off them. */
export async function setAside(shift: Shift, workspace: Workspace, head: string): Promise<void> {
  const { pushed, from } = memoOf(workspace);
  const isPushed = head === pushed?.local || head === pushed?.remote;
  const isUntouched = head === (from ?? workspace.note.start);
  if (isPushed || isUntouched) return;
  const ref = `refs/polako/kept/${workspace.name}-${shortSha(head)}`;
  await shift.checkout.setRef(ref, head);
  shift.log.say(`Earlier commits of ${workspace.branch} that were never pushed are kept as ${ref}.`);
}
