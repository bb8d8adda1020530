import type { RepairReport } from "../../core/attempt/memo.ts";
import { pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { DRAFT_TITLE, isDraft, shouldBeDraft } from "../../core/backlog/tend.ts";
import { stillWanted } from "../../core/wording/corrections.ts";
import { repairComment, type RepairNote, withFacts, withStory } from "../../core/wording/posts.ts";
import { postGrade } from "../attempt/publish.ts";
import type { Tools } from "../tools.ts";
import { keptWorkspaces } from "../workspace/kept.ts";

/** Posts the comment that counts a repair, and renews the facts. Returns the pull request if it is still open. */
export async function reportRepair(
  { forge, secrets, settings }: Tools<"forge" | "secrets" | "settings">,
  pull: Pull,
  { note, facts }: RepairReport,
  { commit, hasComment }: { commit: string; hasComment: boolean },
): Promise<Pull | undefined> {
  const { gate, proof } = facts;
  if (proof) await postGrade({ forge, secrets }, commit, proof);
  const comment = repairComment({ ...note, pushed: { commit, gate, proof } }, secrets);
  if (!hasComment) await forge.reply(note.replies ?? []).then(() => forge.change(pull, { comment }));
  // Read again, as a person may have edited the description during the repair.
  const open = await forge.findOpenPull(pull.branch);
  if (open?.author !== pull.author) return undefined;
  // The old grade tells a draft of polako's from a person's, so the description is written last.
  const isCleared = proof && !settings.draft && isDraft(open) && !shouldBeDraft(open, proof.grade);
  if (isCleared) await forge.setDraft(open, false);
  const { title, story } = stillWanted(note.correction ?? {}, pull, open);
  await forge.editPull(open, {
    title: isCleared ? title?.replace(DRAFT_TITLE, "") : title,
    body: withFacts(withStory(open.body ?? "", story), { ...facts, commit }, secrets),
  });
  return isCleared ? { ...open, draft: false } : open;
}

/** Posts what a run that pushed nothing has to say. The comment comes last, as it marks the feedback as answered. */
export async function reportAnswer(
  { forge, secrets }: Tools<"forge" | "secrets">,
  pull: Pull,
  note: RepairNote,
): Promise<void> {
  const { replies = [], correction = {} } = note;
  await forge.reply(replies);
  const open = correction.title || correction.story ? await forge.findOpenPull(pull.branch) : undefined;
  if (open?.number === pull.number) {
    const { title, story } = stillWanted(correction, pull, open);
    await forge.editPull(open, { title, body: story && withStory(open.body ?? "", story) });
  }
  await forge.change(pull, { comment: repairComment(note, secrets) });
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
