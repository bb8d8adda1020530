/** What a repair's comment records: whether it counts against `--retries`, and which feedback it answers. */
import type { Repair } from "../backlog/steps.ts";
import type { Trouble } from "../backlog/tend.ts";
import type { RepairNote } from "../wording/posts.ts";
import type { Claim, Shortfall } from "./judge.ts";

/** How many times the agent ran, and the finished work that the repair found waiting. */
interface Effort {
  runs: number;
  claim?: Claim;
}

/** For a repair that has a commit to push, which answers all the feedback that it was given. */
export function pushedNote(step: Repair, work: Effort, retries: number): RepairNote {
  return { ...counted(step, work, retries), through: lastFeedbackAt(step.trouble) };
}

/** For a repair that pushed nothing. */
export function shortfallNote(step: Repair, work: Effort, result: Shortfall, retries: number): RepairNote {
  const { issue, trouble } = step;
  const note = counted(step, work, retries);
  if ("park" in result) return { ...note, failure: result.park.what };
  if (result.kind === "question") return { ...note, failure: `There is a question on #${issue.number}.` };
  // Words answer a comment. Only a commit answers a change request.
  const needsCommit = trouble.kind === "review" && trouble.feedback.some(({ kind }) => kind === "change request");
  return { ...note, summary: result.verdict.summary, through: needsCommit ? undefined : lastFeedbackAt(trouble) };
}

export function lastFeedbackAt(trouble: Trouble): string | undefined {
  return trouble.kind === "review" ? trouble.feedback.at(-1)!.at : undefined;
}

/** A repair is free if no agent had a hand in it, in this shift or in the one that left its claim. */
function counted({ reason, left }: Repair, { runs, claim }: Effort, retries: number): RepairNote {
  const isFree = runs === 0 && !claim?.verdict && !claim?.draft;
  return { reason, number: isFree ? undefined : retries - left + 1, of: retries };
}
