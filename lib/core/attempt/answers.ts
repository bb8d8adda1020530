import type { Snapshot } from "../backlog/snapshot.ts";
import type { Repair } from "../backlog/steps.ts";
import type { Verdict } from "../runs/verdict.ts";
import type { Secrets } from "../trust/outgoing.ts";
import { correctionOf } from "../wording/corrections.ts";
import type { RepairNote } from "../wording/posts.ts";
import { summaryWithReplies, threadReplies } from "../wording/replies.ts";

/** What a verdict has to say: on the pull request, in its threads, and in its title and description. */
export function answersOf(
  verdict: Verdict | undefined,
  { pull, pending: { feedback } }: Repair,
  { repo }: Snapshot,
  secrets: Secrets,
): Pick<RepairNote, "summary" | "replies" | "correction"> {
  return {
    summary: summaryWithReplies(feedback, verdict),
    replies: threadReplies(feedback, verdict, secrets),
    correction: correctionOf(verdict, pull, repo.pullTemplate, secrets),
  };
}
