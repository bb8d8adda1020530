import { join } from "node:path";
import { memoOf } from "../attempt/memo.ts";
import { workspaceName } from "../attempt/reopen.ts";
import { branchOf, type Policy, pullOf } from "../backlog/policy.ts";
import type { Pull, Snapshot } from "../backlog/snapshot.ts";
import { fateOf } from "../backlog/stack.ts";
import { Workspace, type Yard } from "../git/workspace.ts";
import { ifPresent } from "../system/folders.ts";

export const UNPUSHED = "it has commits that were never pushed";

/** The issues that have a workspace on this machine. */
export function workspacesIn(yard: Yard, policy: Pick<Policy, "branchPrefix">): Map<number, Workspace> {
  const names = ifPresent(() => [...Deno.readDirSync(join(yard.state, "workspaces"))].map(({ name }) => name)) ?? [];
  const issues = names.flatMap((name) => issueOfWorkspace(name) ?? []).sort((a, b) => a - b);
  return new Map(issues.map((issue) => [issue, new Workspace(yard, workspaceName(issue), branchOf(issue, policy))]));
}

/** The issue that a workspace of this name is for. */
export function issueOfWorkspace(name: string): number | undefined {
  const number = Number(name.replace(/\D/g, ""));
  return number > 0 && name === workspaceName(number) ? number : undefined;
}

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
