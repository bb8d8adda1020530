import type { RepairReport } from "../../core/attempt/memo.ts";
import { pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { isDraft, shouldBeDraft } from "../../core/backlog/tend.ts";
import { repairComment, withFacts } from "../../core/wording/posts.ts";
import { postGrade } from "../attempt/publish.ts";
import type { Tools } from "../tools.ts";
import { keptWorkspaces } from "../workspace/kept.ts";

/** Posts the comment that counts a repair, and renews the facts. Returns the pull request if it is still open. */
export async function reportRepair(
  { forge, secrets }: Tools<"forge" | "secrets">,
  pull: Pull,
  { note, facts }: RepairReport,
  { commit, hasComment }: { commit: string; hasComment: boolean },
): Promise<Pull | undefined> {
  const { gate, proof } = facts;
  if (proof) await postGrade({ forge, secrets }, commit, proof);
  const comment = repairComment({ ...note, pushed: { commit, gate, proof } }, secrets);
  if (!hasComment) await forge.change(pull, { comment });
  // Read again, as a person may have edited the description during the repair.
  const open = await forge.findOpenPull(pull.branch);
  if (!open) return undefined;
  // The old grade tells a draft of polako's from a person's, so the description is written last.
  const isCleared = proof && isDraft(open) && !shouldBeDraft(open, proof.grade);
  if (isCleared) await forge.setDraft(open, false);
  await forge.editPull(open, { body: withFacts(open.body ?? "", { ...facts, commit }, secrets) });
  return isCleared ? { ...open, draft: false } : open;
}

/** Finishes each repair that a kill cut off after its push. If there was one, the snapshot is out of date. */
export async function reportCutOffRepairs(
  tools: Tools<"forge" | "git" | "settings" | "secrets">,
  snapshot: Snapshot,
  busy: readonly number[],
): Promise<boolean> {
  let hasReported = false;
  for (const [issue, workspace] of keptWorkspaces(tools)) {
    const { untold: report, pushed } = workspace.memo;
    const pull = pullOf(issue, snapshot, tools.settings);
    if (busy.includes(issue) || !report || pull?.number !== report.pull || pushed?.local !== report.head) continue;
    const commit = pushed.remote;
    const hasArrived = commit === pull.head || commit === snapshot.threads.get(issue)?.tip;
    if (!hasArrived) continue;
    const comments = await tools.forge.ownComments(pull.number);
    const hasComment = comments.some((body) => body.includes(` to=${commit} `));
    await reportRepair(tools, pull, report, { commit, hasComment });
    workspace.memorize({ claim: undefined, untold: undefined });
    hasReported = true;
  }
  return hasReported;
}
