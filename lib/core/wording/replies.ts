import { paragraphs } from "../../base/text/paragraphs.ts";
import type { Feedback } from "../backlog/feedback.ts";
import { marker } from "../backlog/markers.ts";
import type { Verdict } from "../runs/verdict.ts";
import { postable, type Secrets } from "../trust/outgoing.ts";

/** An answer in a review thread. Its body ends in `marker`, by which it is found again. */
export interface ThreadReply {
  thread: string;
  body: string;
  marker: string;
}

/** One reply for each thread among the points. A thread that the agent did not name gets its summary. */
export function threadReplies(
  feedback: readonly Feedback[],
  verdict: Verdict | undefined,
  secrets: Secrets,
): ThreadReply[] {
  return feedback.flatMap(({ thread, position }, index) => {
    const text = replyTo(index, verdict) || verdict?.summary;
    if (!thread || !text) return [];
    const stamp = marker("reply", { to: position });
    return {
      thread: thread.id,
      marker: stamp,
      body: paragraphs(`**polako:**\n${postable(text, secrets, 3_000)}`, stamp),
    };
  });
}

/** The summary, with the replies to the points that have no thread. */
export function summaryWithReplies(feedback: readonly Feedback[], verdict: Verdict | undefined): string | undefined {
  return paragraphs(verdict?.summary, ...feedback.map(({ thread }, index) => !thread && replyTo(index, verdict))) ||
    undefined;
}

function replyTo(index: number, verdict: Verdict | undefined): string | undefined {
  return verdict?.replies?.find(({ point }) => point === index + 1)?.text;
}
