import { memoOf } from "../../engine/attempt/memo.ts";
import { type Policy, pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { fateOf } from "../../core/backlog/stack.ts";
import type { Workspace } from "../../adapters/git/workspace.ts";

export const UNPUSHED = "it has commits that were never pushed";

/** The pull request that delivered an issue. GitHub's word is the proof, since a squash leaves no ancestry. */
export function deliveredBy(issue: number, snapshot: Snapshot, policy: Policy): Pull | undefined {
  const pull = pullOf(issue, snapshot, policy);
  return pull?.state === "merged" && fateOf(pull, snapshot, policy).kind === "merged" ? pull : undefined;
}

/** Why a workspace of a merged pull request has to stay, or undefined if nothing in it exists only there. */
export function whyKeep(workspace: Workspace, pull: Pull): Promise<string | undefined> {
  return whyKeepWork(workspace, async (head) => {
    const { pushed, after } = memoOf(workspace);
    const wasPushed = head === pushed?.local && after !== pull.number;
    return wasPushed || await workspace.yard.checkout.contains(pull.head, head) ? undefined : UNPUSHED;
  });
}

/** Why the files of a workspace have to stay. If all are committed, `whyKeepCommit` decides by its head. */
export async function whyKeepWork(
  workspace: Workspace,
  whyKeepCommit: (head: string) => Promise<string | undefined>,
): Promise<string | undefined> {
  const found = await workspace.inspect();
  if (!found) return "git cannot read it";
  if (found.dirty) return "it has uncommitted changes";
  return await whyKeepCommit(found.head);
}
