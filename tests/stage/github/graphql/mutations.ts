import { canPush, demand } from "../access.ts";
import { deleteBranch } from "../branches.ts";
import * as issues from "../issues.ts";
import { addLabels, createLabel, removeLabels, setLabels } from "../labels.ts";
import { enqueue, mergePull } from "../merge.ts";
import { assign, requestReviews, unassign } from "../people.ts";
import { closePull, createPull, reopenPull, setDraft } from "../pulls.ts";
import { addReview, replyTo } from "../reviews.ts";
import { type Hub, type Node, type Pull, repoId } from "../state.ts";
import { update } from "../threads.ts";
import { nodeAt, unknownId } from "./query.ts";
import type { Args, Context, View } from "./view.ts";

type Mutations = Record<string, (input: Args) => View>;

export function mutationRoot(context: Context): View {
  const mutations = { ...issueMutations(context), ...pullMutations(context) };
  const root: View = {};
  for (const [name, mutate] of Object.entries(mutations)) {
    root[name] = ({ input }: Args) => ({ ...mutate(input), clientMutationId: input.clientMutationId });
  }
  return root;
}

function lookups(context: Context) {
  const { hub } = context;
  return {
    issue: (id: string) => nodeAt(hub, id, "issue"),
    pull: (id: string) => nodeAt(hub, id, "pull"),
    thread: (id: string) => nodeAt(hub, id, "issue", "pull"),
    labels: (ids?: string[]) => (ids ?? []).map((id) => nodeAt(hub, id, "label")),
    view: (node: Node) => () => context.view(node),
  };
}

const loginsOf = (ids?: string[]) => (ids ?? []).map((id) => id.replace(/^U_/, ""));

function checkRepository(hub: Hub, id: string): void {
  if (id !== repoId(hub)) throw unknownId(id);
}

function issueMutations(context: Context): Mutations {
  const { hub, login } = context, { issue, thread, labels, view } = lookups(context);
  return {
    createIssue({ repositoryId, title, body, labelIds, parentIssueId }) {
      checkRepository(hub, repositoryId);
      const wanted = labels(labelIds), parent = parentIssueId ? issue(parentIssueId) : undefined;
      if (parent) {
        demand(hub, login, "triage", "AddSubIssue");
        issues.checkRoomUnder(parent);
      }
      const created = issues.createIssue(hub, login, { title, body });
      if (canPush(hub, login)) addLabels(hub, login, created, wanted);
      if (parent) issues.addSubIssue(hub, login, parent, created);
      return { issue: view(created) };
    },
    updateIssue({ id, title, body, state, labelIds }) {
      update(hub, login, issue(id), { title, body, state });
      if (labelIds) setLabels(hub, login, issue(id), labels(labelIds));
      return { issue: view(issue(id)) };
    },
    closeIssue({ issueId, stateReason }) {
      issues.closeIssue(hub, login, issue(issueId), stateReason ?? undefined);
      return { issue: view(issue(issueId)) };
    },
    reopenIssue({ issueId }) {
      issues.reopenIssue(hub, login, issue(issueId));
      return { issue: view(issue(issueId)) };
    },
    addSubIssue({ issueId, subIssueId, replaceParent }) {
      const child = issue(subIssueId);
      if (replaceParent && child.parent) issues.removeSubIssue(hub, login, child);
      issues.addSubIssue(hub, login, issue(issueId), child);
      return { issue: view(issue(issueId)), subIssue: view(child) };
    },
    addBlockedBy({ issueId, blockingIssueId }) {
      issues.addBlockedBy(hub, login, issue(issueId), issue(blockingIssueId));
      return { issue: view(issue(issueId)), blockingIssue: view(issue(blockingIssueId)) };
    },
    addComment({ subjectId, body }) {
      const comment = issues.addComment(hub, login, thread(subjectId), body);
      return { commentEdge: { node: view(comment) }, subject: view(comment.thread) };
    },
    updateIssueComment({ id, body }) {
      const comment = nodeAt(hub, id, "comment");
      issues.editComment(hub, login, comment, body);
      return { issueComment: view(comment) };
    },
    createLabel({ repositoryId, name, color, description }) {
      checkRepository(hub, repositoryId);
      return { label: view(createLabel(hub, login, name, color, description ?? "")) };
    },
    addAssigneesToAssignable({ assignableId, assigneeIds }) {
      assign(hub, login, thread(assignableId), loginsOf(assigneeIds));
      return { assignable: view(thread(assignableId)) };
    },
    removeAssigneesFromAssignable({ assignableId, assigneeIds }) {
      unassign(hub, login, thread(assignableId), loginsOf(assigneeIds));
      return { assignable: view(thread(assignableId)) };
    },
    addLabelsToLabelable({ labelableId, labelIds }) {
      addLabels(hub, login, thread(labelableId), labels(labelIds));
      return { labelable: view(thread(labelableId)) };
    },
    removeLabelsFromLabelable({ labelableId, labelIds }) {
      removeLabels(hub, login, thread(labelableId), labels(labelIds));
      return { labelable: view(thread(labelableId)) };
    },
  };
}

function pullMutations(context: Context): Mutations {
  const { hub, login } = context, { pull, labels, view } = lookups(context);
  const change = (id: string, act: (pull: Pull) => void) => {
    act(pull(id));
    return { pullRequest: view(pull(id)) };
  };
  const setResolved = (id: string, resolved: boolean) => {
    const thread = nodeAt(hub, id, "reviewThread");
    demand(hub, login, "push", "ResolveReviewThread", thread.pull);
    thread.resolved = resolved;
    return { thread: view(thread) };
  };
  return {
    // maintainerCanModify means nothing for a branch of the same repository.
    createPullRequest({ repositoryId, title, body, headRefName, baseRefName, draft, maintainerCanModify: _ }) {
      checkRepository(hub, repositoryId);
      const created = createPull(hub, login, { title, body, head: headRefName, base: baseRefName, draft });
      return { pullRequest: view(created) };
    },
    updatePullRequest: ({ pullRequestId, title, body, baseRefName, state, labelIds }) =>
      change(pullRequestId, (pull) => {
        if (labelIds) setLabels(hub, login, pull, labels(labelIds));
        update(hub, login, pull, { title, body, base: baseRefName, state });
      }),
    closePullRequest: ({ pullRequestId: id }) => change(id, (pull) => closePull(hub, login, pull)),
    reopenPullRequest: ({ pullRequestId: id }) => change(id, (pull) => reopenPull(hub, login, pull)),
    markPullRequestReadyForReview: ({ pullRequestId: id }) => change(id, (pull) => setDraft(hub, login, pull, false)),
    convertPullRequestToDraft: ({ pullRequestId: id }) => change(id, (pull) => setDraft(hub, login, pull, true)),
    mergePullRequest({ pullRequestId: id, mergeMethod, commitHeadline, commitBody, expectedHeadOid }) {
      const options = { title: commitHeadline, body: commitBody, expectedHead: expectedHeadOid };
      return change(id, (pull) => mergePull(hub, login, pull, mergeMethod?.toLowerCase() ?? "merge", options));
    },
    enqueuePullRequest({ pullRequestId }) {
      enqueue(hub, login, pull(pullRequestId));
      return {};
    },
    requestReviews: ({ pullRequestId: id, userIds, teamIds, union }) =>
      change(id, (pull) => requestReviews(hub, login, pull, [...loginsOf(userIds), ...loginsOf(teamIds)], union)),
    requestReviewsByLogin: ({ pullRequestId: id, userLogins, teamSlugs, union }) =>
      change(id, (pull) => requestReviews(hub, login, pull, [...userLogins ?? [], ...teamSlugs ?? []], union)),
    addPullRequestReview({ pullRequestId, event, body, threads, comments }) {
      const lines = [...threads ?? [], ...comments ?? []].map((c) => ({ ...c, line: c.line ?? c.position }));
      return { pullRequestReview: view(addReview(hub, login, pull(pullRequestId), event, body ?? "", lines)) };
    },
    addPullRequestReviewThreadReply: ({ pullRequestReviewThreadId: id, body }) => ({
      comment: view(replyTo(hub, login, nodeAt(hub, id, "reviewThread"), body)),
    }),
    resolveReviewThread: ({ threadId }) => setResolved(threadId, true),
    unresolveReviewThread: ({ threadId }) => setResolved(threadId, false),
    deleteRef({ refId }) {
      deleteBranch(hub, login, refId.replace("REF_refs/heads/", ""));
      return {};
    },
  };
}
