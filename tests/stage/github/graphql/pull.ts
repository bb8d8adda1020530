import { canPush } from "../access.ts";
import { mergeState } from "../merge.ts";
import { baseTip, isMergeable } from "../pulls.ts";
import { isOutdated, latestByAuthor, opinions, reviewDecision } from "../reviews.ts";
import { type Comment, NAME, OWNER, type Pull, type Review, type ReviewThread, threadUrl } from "../state.ts";
import { commitView, refView, rollupView } from "./commit.ts";
import { connection, type Context, none, type View } from "./connection.ts";
import { issueView } from "./issue.ts";
import { ownerView, repositoryView } from "./repository.ts";
import { threadView } from "./thread.ts";
import { actorView, commentView, writingView } from "./writing.ts";

export function pullView(context: Context, pull: Pull): View {
  const { hub } = context, { merge, fork } = pull;
  const changes = () => hub.git.changes(baseTip(hub, pull), pull.headSha);
  const review = (review: Review) => reviewView(context, review);
  return Object.assign(threadView(context, pull), {
    __typename: "PullRequest",
    isDraft: pull.draft,
    isCrossRepository: fork,
    maintainerCanModify: false,
    headRefName: pull.head,
    headRefOid: pull.headSha,
    headRef: () => refView(context, pull.head, fork ? pull.headSha : hub.branches.get(pull.head)),
    headRepository: () => repositoryView(context, fork ? `${pull.author}/${NAME}` : undefined),
    headRepositoryOwner: () => ownerView(context, fork ? pull.author : OWNER),
    baseRefName: pull.base,
    baseRefOid: pull.baseSha,
    baseRef: () => refView(context, pull.base, hub.branches.get(pull.base)),
    baseRepository: () => repositoryView(context),
    mergeable: () => pull.state !== "open" ? "UNKNOWN" : isMergeable(hub, pull) ? "MERGEABLE" : "CONFLICTING",
    mergeStateStatus: () => mergeState(hub, pull),
    merged: merge !== undefined,
    mergedAt: merge && pull.closedAt,
    mergedBy: () => merge && actorView(context, merge.by),
    mergeCommit: () => merge && commitView(context, merge.sha),
    autoMergeRequest: null,
    isInMergeQueue: false,
    isMergeQueueEnabled: false,
    additions: () => changes().reduce((sum, change) => sum + change.additions, 0),
    deletions: () => changes().reduce((sum, change) => sum + change.deletions, 0),
    changedFiles: () => changes().length,
    files: connection(changes, (change) => ({ ...change, changeType: () => changeType(context, pull, change.path) })),
    commits: connection(
      () => hub.git.commits(baseTip(hub, pull), pull.headSha),
      ({ sha }) => ({ id: `PRC_${sha}`, commit: commitView(context, sha) }),
    ),
    statusCheckRollup: () => rollupView(context, pull.headSha),
    closingIssuesReferences: connection(() => pull.closes, (issue) => issueView(context, issue)),
    reviewDecision: () => reviewDecision(hub, pull),
    reviewRequests: none,
    reviews: connection(
      ({ states, author }) =>
        pull.reviews.filter((r) => (!states || states.includes(r.state)) && (!author || r.author === author)),
      review,
    ),
    latestReviews: connection(() => latestByAuthor(pull.reviews), review),
    latestOpinionatedReviews: connection(({ writersOnly }) => opinions(hub, pull, writersOnly), review),
    reviewThreads: connection(() => pull.reviewThreads, (thread) => reviewThreadView(context, thread)),
  });
}

function changeType({ hub }: Context, pull: Pull, path: string): string {
  if (!hub.git.files(pull.headSha).includes(path)) return "DELETED";
  return hub.git.files(pull.baseSha).includes(path) ? "MODIFIED" : "ADDED";
}

export function reviewView(context: Context, review: Review): View {
  return {
    ...writingView(context, review),
    __typename: "PullRequestReview",
    url: `${threadUrl(context.hub, review.pull)}#pullrequestreview-${review.databaseId}`,
    state: review.state,
    submittedAt: review.createdAt,
    isMinimized: false,
    authorCanPushToRepository: canPush(context.hub, review.author),
    commit: () => commitView(context, review.sha),
    comments: connection(() => review.comments, (comment) => lineCommentView(context, comment)),
  };
}

function placeView({ hub }: Context, thread: ReviewThread): View {
  return { path: thread.path, originalLine: thread.line, line: () => isOutdated(hub, thread) ? null : thread.line };
}

export function reviewThreadView(context: Context, thread: ReviewThread): View {
  return {
    ...placeView(context, thread),
    __typename: "PullRequestReviewThread",
    id: thread.id,
    startLine: null,
    isResolved: thread.resolved,
    isOutdated: () => isOutdated(context.hub, thread),
    comments: connection(() => thread.comments, (comment) => lineCommentView(context, comment)),
  };
}

export function lineCommentView(context: Context, comment: Comment): View {
  const { thread, review } = comment.line!, first = thread.comments[0]!;
  return {
    ...commentView(context, comment),
    ...placeView(context, thread),
    __typename: "PullRequestReviewComment",
    state: "SUBMITTED",
    outdated: () => isOutdated(context.hub, thread),
    originalCommit: () => commitView(context, thread.sha),
    replyTo: () => comment === first ? null : lineCommentView(context, first),
    pullRequestReview: () => reviewView(context, review),
  };
}
