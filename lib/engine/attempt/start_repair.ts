import type { Check, Snapshot } from "../../core/backlog/snapshot.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { explainCheck } from "../../adapters/github/check_log.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { checksTask, conflictTask, REBASED_TASK, reviewTask } from "../../core/wording/brief.ts";
import { memoOf, memorize } from "./memo.ts";
import { moveTo } from "./prepare.ts";
import { collectHead, leftover, setAside } from "./reopen.ts";
import type { Repair } from "./repair.ts";
import { lastFeedbackAt } from "./repair_note.ts";
import type { Assignment, Start } from "./work.ts";

const MAX_EXPLAINED = 5;

/**
 * Puts the workspace on the pull request's head, tries what git can do alone, and says what counts as repaired.
 * Undefined if the trouble turns out to be gone.
 */
export async function startRepair(
  shift: Shift,
  snapshot: Snapshot,
  step: Repair,
  assignment: Assignment,
  base: Base,
): Promise<Start | undefined> {
  const { pull, trouble } = step;
  const isBehind = trouble.kind === "conflict" || trouble.kind === "behind";
  if (isBehind && await shift.checkout.contains(pull.head, base.commit)) return undefined;

  const start = await resumeOrBegin(shift, snapshot, step, assignment, base);
  if (trouble.kind === "review") return { ...start, instructions: reviewTask(trouble.feedback) };
  if (trouble.kind === "checks") return { ...start, instructions: await explainChecks(shift, trouble.failing) };

  const from = trouble.kind === "stack" ? await ownStart(shift, pull.head, trouble.restack.from, base) : base.commit;
  const rebase = ["rebase", "--onto", base.commit, from];
  const isRebased = start.head !== pull.head;
  const conflicts = isRebased ? undefined : await assignment.workspace.combine(rebase);
  if (conflicts) return { ...start, instructions: conflictTask(conflicts, `git ${rebase.join(" ")}`) };
  // A clean rebase is a claim with no verdict. The agent is needed only if the gate fails on it.
  const head = await collectHead(assignment, base.commit);
  return { ...start, head, claim: start.claim ?? {}, instructions: REBASED_TASK };
}

/** Goes on with what an earlier shift did for this very repair. Failing that, it begins at the pull request's head. */
async function resumeOrBegin(
  shift: Shift,
  snapshot: Snapshot,
  { pull, trouble }: Repair,
  assignment: Assignment,
  base: Base,
): Promise<Start> {
  const { workspace } = assignment;
  // Outside a rebase, every commit that is public stays.
  const mustHold = trouble.kind === "checks" || trouble.kind === "review" ? pull.head : base.commit;
  const hasMoved = async (head: string): Promise<boolean> =>
    head !== pull.head && head !== base.commit && await shift.checkout.contains(head, mustHold);
  const repairing = JSON.stringify([pull.head, mustHold, lastFeedbackAt(trouble) ?? trouble.kind]);

  const local = await leftover(shift, snapshot, assignment, pull.head);
  const memo = memoOf(workspace);
  const isResumed = local !== undefined && memo.repairing === repairing && await hasMoved(local);
  if (local && !isResumed && local !== pull.head) await setAside(shift, workspace, local);
  const head = isResumed ? local : pull.head;
  await moveTo(shift, workspace, head, base);
  memorize(workspace, { repairing, from: pull.head });
  return { head, hasMoved, claim: isResumed && memo.claim?.head === head ? memo.claim : undefined };
}

async function explainChecks({ client, repo }: Shift, failing: readonly Check[]): Promise<string> {
  const explained = failing.slice(0, MAX_EXPLAINED).map((check) => explainCheck(client, repo, check));
  return checksTask(await Promise.all(explained));
}

/** The last commit of the old footing that the branch holds. If it holds the new one too, it was moved already. */
async function ownStart({ checkout }: Shift, head: string, oldFooting: string, base: Base): Promise<string> {
  const shared = (await checkout.tryGit(["merge-base", head, oldFooting])).stdout.trim();
  if (shared === oldFooting) return shared;
  if (!shared) return base.commit;
  const isMoved = await checkout.contains(head, base.commit) && await checkout.contains(base.commit, shared);
  return isMoved ? base.commit : shared;
}
