import { pullOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { earlierWork } from "../../core/wording/brief.ts";
import { memoOf, memorize } from "./memo.ts";
import { moveTo } from "./prepare.ts";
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
  shift: Shift,
  snapshot: Snapshot,
  assignment: Assignment,
  base: Base,
): Promise<{ start: Start; branch: Branch }> {
  const { checkout } = shift;
  const { workspace } = assignment;
  const local = await leftover(shift, snapshot, assignment, base.commit);
  const { from, pushed, claim } = memoOf(workspace);
  const branch = await fetchBranch(shift, snapshot, assignment);
  const { adopted } = branch;

  // The workspace's commit is used only if origin lacks it, and it lacks nothing of origin's.
  const isPushed = adopted !== undefined && adopted === pushed?.remote && local === pushed.local;
  const isAhead = local !== undefined && local !== from && !isPushed &&
    (!adopted || await checkout.contains(local, adopted));
  if (local && !isAhead) await setAside(shift, workspace, local);
  let head = isAhead ? local : adopted ?? base.commit;
  await moveTo(shift, workspace, head, base);

  // Commits that are public are never rewritten.
  const update = adopted ? ["merge", "--no-edit", base.commit] : ["rebase", "--onto", base.commit, from ?? base.commit];
  let conflicts: string[] | undefined;
  if (!await checkout.contains(head, base.commit)) {
    conflicts = await workspace.combine(update);
    if (!conflicts) head = await collectHead(assignment, base.commit);
  }
  if (!conflicts) memorize(workspace, { from: base.commit });

  const hasWork = head !== base.commit;
  const isFinished = hasWork && !conflicts && (isAhead || isPushed) && claim?.head === local;
  const start: Start = {
    head,
    claim: isFinished ? claim : undefined,
    instructions: hasWork ? earlierWork(conflicts, `git ${update.join(" ")}`) : undefined,
    hasMoved: (commit) => changesBase(checkout, commit, base),
  };
  return { start, branch };
}

async function fetchBranch(
  { origin, policy }: Shift,
  snapshot: Snapshot,
  { issue, workspace }: Assignment,
): Promise<Branch> {
  if (!snapshot.threads.get(issue.number)?.tip) return {};
  const [tip] = await origin.fetchWithHistory([workspace.branch, origin.defaultBranch]);
  return tip === pullOf(issue.number, snapshot, policy)?.head ? { tip } : { tip, adopted: tip };
}

/** Whether a commit lies on the base and changes a file. Earlier work that conflicted counts only once it is put there. */
async function changesBase(checkout: Checkout, commit: string, base: Base): Promise<boolean> {
  if (commit === base.commit || !await checkout.contains(commit, base.commit)) return false;
  return (await checkout.tryGit(["diff", "--quiet", `${base.commit}...${commit}`])).code === 1;
}
