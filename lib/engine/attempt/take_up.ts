import { pullOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { earlierWork } from "../../core/wording/brief.ts";
import type { Git } from "../ports/git.ts";
import type { Tools } from "../tools.ts";
import { collectHead, leftover, setAside } from "./reopen.ts";
import type { Assignment, Start } from "./work.ts";

/** An issue's branch on origin, as it was found. */
export interface Branch {
  tip?: string;
  /** The tip again, if the work goes on from it. If not, it is what an ended pull request left behind. */
  adopted?: string;
}

/**
 * Puts the workspace on the base, with whatever was done for the issue before on top: by a run that was cut short,
 * before a question, or on a branch that has no pull request yet.
 */
export async function takeUp(
  tools: Tools<"git" | "emit" | "settings">,
  snapshot: Snapshot,
  assignment: Assignment,
  base: Base,
): Promise<{ start: Start; branch: Branch }> {
  const { git } = tools;
  const { workspace } = assignment;
  const local = await leftover(tools, snapshot, assignment, base.commit);
  const { from, pushed, claim } = workspace.memo;
  const branch = await fetchBranch(tools, snapshot, assignment);
  const { adopted } = branch;

  // The workspace's commit is used only if origin lacks it, and it lacks nothing of origin's.
  const isPushed = adopted !== undefined && adopted === pushed?.remote && local === pushed.local;
  const isAhead = local !== undefined && local !== from && !isPushed &&
    (!adopted || await git.contains(local, adopted));
  if (local && !isAhead) await setAside(tools, workspace, local);
  let head = isAhead ? local : adopted ?? base.commit;
  await workspace.moveTo(head, base);

  // Commits that are public are never rewritten.
  const update = adopted ? ["merge", "--no-edit", base.commit] : ["rebase", "--onto", base.commit, from ?? base.commit];
  let conflicts: string[] | undefined;
  if (!await git.contains(head, base.commit)) {
    conflicts = await workspace.combine(update, base.commit);
    if (!conflicts) head = await collectHead(assignment, base.commit);
  }
  if (!conflicts) workspace.memorize({ from: base.commit });

  const hasWork = head !== base.commit;
  const isFinished = hasWork && !conflicts && (isAhead || isPushed) && claim?.head === local;
  const start: Start = {
    head,
    claim: isFinished ? claim : undefined,
    instructions: hasWork ? earlierWork(conflicts, `git ${update.join(" ")}`) : undefined,
    hasMoved: (commit) => changesBase(git, commit, base),
  };
  return { start, branch };
}

async function fetchBranch(
  { git, settings }: Tools<"git" | "settings">,
  snapshot: Snapshot,
  { issue, workspace }: Assignment,
): Promise<Branch> {
  if (!snapshot.threads.get(issue.number)?.tip) return {};
  const [tip] = await git.fetchWithHistory([workspace.branch, git.defaultBranch]);
  return tip === pullOf(issue.number, snapshot, settings)?.head ? { tip } : { tip, adopted: tip };
}

/** Whether a commit lies on the base and changes a file. Earlier work that conflicted counts only once it is put there. */
async function changesBase(git: Git, commit: string, base: Base): Promise<boolean> {
  if (commit === base.commit || !await git.contains(commit, base.commit)) return false;
  return (await git.changedPaths(base.commit, commit)).length > 0;
}
