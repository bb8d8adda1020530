import { byTime } from "../../base/text/words.ts";
import { isOurs, readMarker } from "./markers.ts";
import { isTrusted, type Policy } from "./policy.ts";
import type { Comment, Pull, PullDetail, Snapshot } from "./snapshot.ts";
import { ownStartOf } from "./stack.ts";

/** Something that a person with write access said about a pull request. */
export interface Feedback extends Comment {
  kind: "change request" | "review" | "line comment" | "comment";
  /** `path:line`. */
  where?: string;
  /** The earlier comments of its line thread. */
  before?: Comment[];
}

/** A repair as its comment records it. */
export interface PastRepair {
  at: string;
  /** The head that it pushed, if it moved. */
  to?: string;
  /** The time of the latest feedback that it answered. */
  through?: string;
  /** Where a marker has it, all feedback from before this time is answered too. */
  since?: string;
  /** Git did it alone, which costs nothing. */
  free: boolean;
}

export function pastRepairs({ comments }: PullDetail, viewer: string): PastRepair[] {
  return comments.flatMap((comment) => {
    const fields = readMarker(comment, "repair", viewer);
    return fields
      ? [{ at: comment.at, to: fields.to, through: fields.through, since: fields.since, free: fields.by === "git" }]
      : [];
  });
}

/** Each trusted reviewer's standing opinion. A later plain review does not withdraw a change request. */
export function opinions({ reviews }: PullDetail, snapshot: Snapshot, policy: Policy): PullDetail["reviews"] {
  const decisive = reviews.filter(({ author, state }) =>
    !["COMMENTED", "PENDING"].includes(state) && isTrusted(author, snapshot, policy)
  );
  return [...new Map(decisive.map((review) => [review.author, review])).values()];
}

/** What has had no answer yet, oldest first. A repair's reply answers, and so does work that a person pushed after it. */
export function unanswered(pull: Pull, detail: PullDetail, snapshot: Snapshot, policy: Policy): Feedback[] {
  return unreplied(pull, detail, snapshot, policy).filter((item) => !isAnsweredByHand(item, pull, detail, snapshot));
}

/** The time up to which people's own commits have answered all the feedback that polako has not. */
export function answeredByHandThrough(pull: Pull, snapshot: Snapshot, policy: Policy): string | undefined {
  const detail = snapshot.pullDetails.get(pull.number);
  if (!detail) return undefined;
  const [first] = unanswered(pull, detail, snapshot, policy);
  return unreplied(pull, detail, snapshot, policy).findLast(({ at }) => !first || at < first.at)?.at;
}

/**
 * Whether a person has pushed a change since. A date alone is no proof, as anyone's clock may be wrong: where GitHub says
 * which commit the feedback was about, the change has to come after that one too.
 */
function isAnsweredByHand({ at, commit }: Feedback, pull: Pull, detail: PullDetail, { repo, now }: Snapshot): boolean {
  if (ownStartOf(pull, repo.viewer)) return false;
  const ours = pastRepairs(detail, repo.viewer).map(({ to }) => to);
  if (commit && !detail.commits.some(({ id }) => id === commit)) return false;
  const later = detail.commits.slice(detail.commits.findLastIndex(({ id }) => id === commit || ours.includes(id)) + 1);
  return later.some((made) => made.isHandwork && made.at > at && (commit !== undefined || Date.parse(made.at) <= now));
}

function unreplied(pull: Pull, detail: PullDetail, snapshot: Snapshot, policy: Policy): Feedback[] {
  const { viewer } = snapshot.repo;
  const repairs = pastRepairs(detail, viewer);
  const since = repairs.findLast(({ to }) => to === pull.head)?.since ?? "";
  const answeredThrough = repairs.map(({ through = "" }) => through).sort().at(-1) ?? "";
  const counts = (comment: Comment): boolean => isTrusted(comment.author, snapshot, policy) && !isOurs(comment, viewer);

  const changeRequests = opinions(detail, snapshot, policy).filter(({ state }) => state === "CHANGES_REQUESTED");
  const reviews = detail.reviews.filter(({ state, body }) => state === "COMMENTED" && body.trim());
  const all = [
    ...changeRequests.map((review): Feedback => ({ ...review, kind: "change request" })),
    ...reviews.map((review): Feedback => ({ ...review, kind: "review" })),
    ...detail.comments.map((comment): Feedback => ({ ...comment, kind: "comment" })),
    ...detail.unresolved.flatMap(({ path, line, comments }): Feedback[] => {
      const before = comments.filter(counts);
      const last = before.pop();
      return last ? [{ ...last, kind: "line comment", where: line ? `${path}:${line}` : path, before }] : [];
    }),
  ];
  return all
    .filter((item) => counts(item) && item.at > answeredThrough && item.at >= since)
    .sort((a, b) => byTime(a.at, b.at));
}
