// Views of reviews, and of their comments on lines.
import { canPush } from "../access.ts";
import { diffHunk, isOutdated } from "../reviews.ts";
import { type Comment, type Review, type ReviewThread, threadUrl } from "../state.ts";
import { commitView } from "./commit.ts";
import { connection } from "./connection.ts";
import type { Context, View } from "./view.ts";
import { commentView, writingView } from "./writing.ts";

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
    comments: connection(() => review.comments, context.view),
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
    viewerCanReply: true,
    viewerCanResolve: () => !thread.resolved && canPush(context.hub, context.login),
    isResolved: thread.resolved,
    isOutdated: () => isOutdated(context.hub, thread),
    comments: connection(() => thread.comments, context.view),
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
    diffHunk: () => diffHunk(context.hub, thread),
    commit: () => commitView(context, isOutdated(context.hub, thread) ? thread.sha : thread.pull.headSha),
    originalCommit: () => commitView(context, thread.sha),
    replyTo: () => comment === first ? null : lineCommentView(context, first),
    pullRequestReview: () => reviewView(context, review),
  };
}
