import { mergeState } from "../merge.ts";
import { baseTip, changesOf, headTip, mergeability } from "../pulls.ts";
import { latestByAuthor, opinions, reviewDecision } from "../reviews.ts";
import { demandsOn } from "../rules.ts";
import type { Pull } from "../state.ts";
import { rollupView } from "./checks.ts";
import { commitView, refView } from "./commit.ts";
import { connection } from "./connection.ts";
import { threadView } from "./thread.ts";
import type { Context, View } from "./view.ts";
import { actorView, ownerView, reviewerView } from "./writing.ts";

export function pullView(context: Context, pull: Pull): View {
  const { hub, view } = context, { merge, fork } = pull;
  const changes = () => changesOf(hub, pull);
  return Object.assign(threadView(context, pull), {
    __typename: "PullRequest",
    isDraft: pull.draft,
    isCrossRepository: fork,
    maintainerCanModify: false,
    headRefName: pull.head,
    headRefOid: pull.headSha,
    headRef: () => refView(context, pull.head, headTip(hub, pull)),
    headRepository: () => context.repository(fork ? `${pull.author}/${context.hub.name}` : undefined),
    headRepositoryOwner: () => ownerView(context, fork ? pull.author : context.hub.owner),
    baseRefName: pull.base,
    baseRefOid: pull.baseSha,
    baseRef: () => refView(context, pull.base, hub.branches.get(pull.base)),
    baseRepository: () => context.repository(),
    mergeable: () => ({ true: "MERGEABLE", false: "CONFLICTING", undefined: "UNKNOWN" })[`${mergeability(hub, pull)}`],
    mergeStateStatus: () => mergeState(hub, pull),
    merged: merge !== undefined,
    mergedAt: merge && pull.closedAt,
    mergedBy: () => merge && actorView(context, merge.by),
    mergeCommit: () => merge && commitView(context, merge.sha),
    autoMergeRequest: null,
    isInMergeQueue: pull.queued ?? false,
    isMergeQueueEnabled: () => demandsOn(hub, pull.base).queue,
    additions: () => changes().reduce((sum, change) => sum + change.additions, 0),
    deletions: () => changes().reduce((sum, change) => sum + change.deletions, 0),
    changedFiles: () => changes().length,
    files: connection(changes, (change) => ({ ...change, changeType: () => changeType(context, pull, change.path) })),
    commits: connection(
      () => hub.git.commits(baseTip(hub, pull), pull.headSha),
      ({ sha }) => ({ id: `PRC_${sha}`, commit: commitView(context, sha) }),
    ),
    statusCheckRollup: () => rollupView(context, pull.headSha),
    closingIssuesReferences: connection(() => pull.closes, view),
    reviewDecision: () => reviewDecision(hub, pull),
    reviewRequests: connection(
      () => pull.reviewRequests,
      (name) => ({ requestedReviewer: reviewerView(context, name) }),
    ),
    reviews: connection(
      ({ states, author }) =>
        pull.reviews.filter((r) => (!states || states.includes(r.state)) && (!author || r.author === author)),
      view,
    ),
    latestReviews: connection(() => latestByAuthor(pull.reviews), view),
    latestOpinionatedReviews: connection(({ writersOnly }) => opinions(hub, pull, { writersOnly }), view),
    reviewThreads: connection(() => pull.reviewThreads, view),
  });
}

function changeType({ hub }: Context, pull: Pull, path: string): string {
  if (!hub.git.files(pull.headSha).includes(path)) return "DELETED";
  return hub.git.files(pull.baseSha).includes(path) ? "MODIFIED" : "ADDED";
}
