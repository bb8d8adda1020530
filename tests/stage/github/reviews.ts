import { canPush } from "./access.ts";
import { changesOf } from "./pulls.ts";
import { demandsOn } from "./rules.ts";
import { checkPresent, Refusal, register, writing } from "./state.ts";
import type { Comment, Hub, Pull, Review, ReviewThread } from "./state.ts";

export interface LineComment {
  path: string;
  line?: number;
  body: string;
}

const STATES: Record<string, Review["state"]> = {
  APPROVE: "APPROVED",
  REQUEST_CHANGES: "CHANGES_REQUESTED",
  COMMENT: "COMMENTED",
};

export function addReview(
  hub: Hub,
  author: string,
  pull: Pull,
  event: string,
  body = "",
  comments: LineComment[] = [],
): Review {
  const state = STATES[event];
  if (!state) throw new Refusal(422, `A review's event must be one of ${Object.keys(STATES).join(", ")}`);
  if (author === pull.author && state !== "COMMENTED") {
    throw new Refusal(422, `Can not ${state === "APPROVED" ? "approve" : "request changes on"} your own pull request`);
  }
  if (state !== "APPROVED" && comments.length === 0) checkPresent("Body", body);
  const changed = changesOf(hub, pull).map(({ path }) => path);
  if (comments.some(({ path }) => !changed.includes(path))) throw new Refusal(422, "Path could not be resolved");

  const review = submit(hub, author, pull, state, body);
  for (const { path, line = 1, body } of comments) {
    const fields = { pull, path, line, sha: pull.headSha, resolved: false, comments: [] };
    const thread = register<ReviewThread>(hub, "PRRT", { ...fields, kind: "reviewThread" });
    pull.reviewThreads.push(thread);
    addLineComment(hub, review, thread, body);
  }
  return review;
}

/** As on GitHub, a reply comes with an empty review of its own. */
export function replyTo(hub: Hub, author: string, thread: ReviewThread, body: string): Comment {
  checkPresent("Body", body);
  return addLineComment(hub, submit(hub, author, thread.pull, "COMMENTED", ""), thread, body);
}

function submit(hub: Hub, author: string, pull: Pull, state: Review["state"], body: string): Review {
  const fields = { ...writing(hub, author, body), pull, state, sha: pull.headSha, comments: [] };
  const review = register<Review>(hub, "PRR", { ...fields, kind: "review" });
  pull.reviews.push(review);
  pull.reviewRequests = pull.reviewRequests.filter((login) => login !== author);
  pull.updatedAt = review.createdAt;
  hub.changed();
  return review;
}

function addLineComment(hub: Hub, review: Review, thread: ReviewThread, body: string): Comment {
  const fields = { ...writing(hub, review.author, body), thread: review.pull, line: { thread, review } };
  const comment = register<Comment>(hub, "PRRC", { ...fields, kind: "comment" });
  thread.comments.push(comment);
  review.comments.push(comment);
  review.pull.updatedAt = comment.createdAt;
  return comment;
}

export function isOutdated({ git }: Hub, { pull, sha, path, line }: ReviewThread): boolean {
  const lineAt = (commit: string) => git.text(commit, path)?.split("\n")[line - 1];
  return sha !== pull.headSha && lineAt(sha) !== lineAt(pull.headSha);
}

/** The diff as it was when the thread began, down to the line that it is on. */
export function diffHunk({ git }: Hub, { pull, sha, path, line }: ReviewThread): string {
  const diff = git.diff(pull.baseSha, sha, "--", path).trimEnd();
  const hunks = diff.split(/^(?=@@ )/m).slice(1).map((hunk) => hunk.split("\n"));
  const startOf = ([header]: string[]) => Number(header!.match(/\+(\d+)/)![1]);
  const hunk = hunks.findLast((hunk) => startOf(hunk) <= line) ?? hunks[0];
  if (!hunk) return "";
  let next = startOf(hunk);
  return hunk.filter((text, index) => index === 0 || (text.startsWith("-") ? next : next++) <= line).join("\n");
}

export function latestByAuthor(reviews: Review[]): Review[] {
  return [...new Map(reviews.map((review) => [review.author, review])).values()];
}

/** Each reviewer's last approval or request for changes. */
export function opinions(hub: Hub, pull: Pull, { writersOnly }: { writersOnly?: boolean }): Review[] {
  const latest = latestByAuthor(pull.reviews.filter(({ state }) => state !== "COMMENTED"));
  return writersOnly ? latest.filter(({ author }) => canPush(hub, author)) : latest;
}

/** Null where no review is required, whatever reviewers said. */
export function reviewDecision(hub: Hub, pull: Pull): string | null {
  const required = demandsOn(hub, pull.base).approvals;
  if (!required) return null;
  const given = opinions(hub, pull, { writersOnly: true });
  if (given.some((review) => review.state === "CHANGES_REQUESTED")) return "CHANGES_REQUESTED";
  return given.length >= required ? "APPROVED" : "REVIEW_REQUIRED";
}
