/** What a repair is told of its pull request and of the review so far. */
import { paragraphs } from "../../base/text/paragraphs.ts";
import { clip, count } from "../../base/text/words.ts";
import { isChatter } from "../backlog/chatter.ts";
import type { Feedback } from "../backlog/feedback.ts";
import { type Pending, PORTION } from "../backlog/pending.ts";
import { isTrusted, type Policy } from "../backlog/policy.ts";
import type { LineThread, Pull, Snapshot } from "../backlog/snapshot.ts";
import { fenced } from "../trust/markdown.ts";
import { visibleTitle } from "../trust/visible.ts";
import { newestWithin, quoted, said } from "./brief.ts";

/** In characters. `threads` is shared by the earlier comments of all threads. */
const ROOM = { description: 12_000, conversation: 20_000, comment: 6_000, threads: 24_000, hunk: 800 };

/** The pull request as it stands, and what has been said on it besides the `feedback` that the run is to answer. */
export function pullSection(pull: Pull, feedback: readonly Feedback[], snapshot: Snapshot, policy: Policy): string {
  const { viewer } = snapshot.repo;
  const { comments = [], reviews = [] } = snapshot.pullDetails.get(pull.number) ?? {};
  const earlier = [...comments, ...reviews]
    .filter(({ author, body }) => isTrusted(author, snapshot, policy) && !isChatter(body, viewer))
    .filter(({ at, body }) => !feedback.some((point) => point.at === at && point.body === body))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return paragraphs(
    "## Its pull request",
    quoted(`#${pull.number}`, `${visibleTitle(pull.title)}\n\n${pull.body ?? ""}`, ROOM.description),
    newestWithin(
      "## Said on it so far, for context",
      earlier.map((comment) => said(comment, viewer, ROOM.comment)),
      ROOM.conversation,
    ),
  );
}

/** Each point has the number by which a verdict's reply names it. */
export function reviewTask({ feedback, more }: Pending, viewer: string): string | undefined {
  if (feedback.length === 0) return undefined;
  const room = Math.min(ROOM.comment, ROOM.threads / feedback.length);
  return paragraphs(
    "## To repair: review feedback",
    ...feedback.flatMap(({ kind, author, body, thread }, index) => [
      `### Point ${index + 1}${thread ? `, in a thread on ${placeOf(thread)}` : ""}`,
      thread?.outdatedHunk && `The code has changed since. It was:\n${fenced(endOf(thread.outdatedHunk))}`,
      thread && newestWithin("Earlier in it", thread.comments.map((it) => said(it, viewer, room - 200)), room),
      quoted(`${author}, a ${kind}`, body, PORTION.comment),
    ]),
    more > 0 && `A later run gets ${count(more, "more point")}. Leave those to it.`,
  );
}

function placeOf({ path, line }: LineThread): string {
  return clip(visibleTitle(line ? `${path}:${line}` : path), 300);
}

/** A hunk ends at the line that was commented on. */
function endOf(hunk: string): string {
  return hunk.length <= ROOM.hunk ? hunk : hunk.slice(-ROOM.hunk).replace(/^.*\n/, "");
}
