import { byTime } from "../../base/text/words.ts";
import { isOurs, readMarker } from "./markers.ts";
import { isTrusted, type Policy } from "./policy.ts";
import type { Comment, Pull, PullDetail, Snapshot } from "./snapshot.ts";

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
  /** The time of the commit that a person had last pushed before it, which answered all that came earlier. */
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

/** When the latest commit that is not a repair's was made. */
export function lastHandwork(pull: Pull, detail: PullDetail, viewer: string): string {
  const repair = pastRepairs(detail, viewer).findLast(({ to }) => to === pull.head);
  return repair ? repair.since ?? "" : detail.committedAt;
}

/** What has had no answer yet, oldest first. A repair's reply answers, and so does a newer commit that is not a repair's. */
export function unanswered(pull: Pull, detail: PullDetail, snapshot: Snapshot, policy: Policy): Feedback[] {
  const { viewer } = snapshot.repo;
  const pushedByHand = lastHandwork(pull, detail, viewer);
  const answeredThrough = pastRepairs(detail, viewer).map(({ through = "" }) => through).sort().at(-1) ?? "";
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
    .filter((item) => counts(item) && item.at > answeredThrough && item.at >= pushedByHand)
    .sort((a, b) => byTime(a.at, b.at));
}
