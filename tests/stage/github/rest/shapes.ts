// The REST API's JSON for each thing.
import { association, isBot, roleOf } from "../access.ts";
import { detailsUrl, isFinished } from "../checks.ts";
import { diffHunk, isOutdated } from "../reviews.ts";
import { commentUrl, threadUrl } from "../state.ts";
import type { Check, Comment, Hub, Label, Milestone, Pull, Review, Thread, Writing } from "../state.ts";

export function userJson(login: string) {
  return { login, node_id: `U_${login}`, type: isBot(login) ? "Bot" : "User" };
}

export function permissionsJson(hub: Hub, login: string) {
  const rank = ["read", "triage", "write", "admin"].indexOf(roleOf(hub, login));
  return { admin: rank > 2, maintain: rank > 2, push: rank > 1, triage: rank > 0, pull: true };
}

export function labelJson({ id, databaseId, name, color, description }: Label) {
  return { id: databaseId, node_id: id, name, color, description };
}

export function milestoneJson({ id, databaseId, number, title }: Milestone) {
  return { id: databaseId, node_id: id, number, title, state: "open" };
}

function writingJson(hub: Hub, text: Writing) {
  return {
    id: text.databaseId,
    node_id: text.id,
    user: userJson(text.author),
    author_association: association(hub, text.author),
    body: text.body,
    created_at: text.createdAt,
    updated_at: text.updatedAt,
  };
}

function threadJson(hub: Hub, thread: Thread) {
  return {
    ...writingJson(hub, thread),
    number: thread.number,
    title: thread.title,
    body: thread.body || null,
    state: thread.state === "open" ? "open" : "closed",
    html_url: threadUrl(hub, thread),
    labels: thread.labels.map(labelJson),
    assignees: thread.assignees.map(userJson),
    milestone: thread.milestone ? milestoneJson(thread.milestone) : null,
    comments: thread.comments.length,
    closed_at: thread.closedAt ?? null,
  };
}

const mergedAt = (pull: Pull) => pull.merge ? pull.closedAt : null;

export function issueJson(hub: Hub, thread: Thread) {
  const own = thread.kind === "issue"
    ? { state_reason: thread.stateReason ?? null }
    : { draft: thread.draft, pull_request: { html_url: threadUrl(hub, thread), merged_at: mergedAt(thread) } };
  return { ...threadJson(hub, thread), ...own };
}

export function pullJson(hub: Hub, pull: Pull) {
  const owner = pull.fork ? pull.author : hub.owner;
  return {
    ...threadJson(hub, pull),
    draft: pull.draft,
    merged_at: mergedAt(pull),
    merge_commit_sha: pull.merge?.sha ?? null,
    head: {
      label: `${owner}:${pull.head}`,
      ref: pull.head,
      sha: pull.headSha,
      repo: { full_name: `${owner}/${hub.name}` },
    },
    base: { label: `${hub.owner}:${pull.base}`, ref: pull.base, sha: pull.baseSha, repo: { full_name: hub.slug } },
  };
}

export function commentJson(hub: Hub, comment: Comment) {
  const common = { ...writingJson(hub, comment), html_url: commentUrl(hub, comment) };
  if (!comment.line) return common;
  const { thread, review } = comment.line, first = thread.comments[0]!;
  return {
    ...common,
    path: thread.path,
    line: isOutdated(hub, thread) ? null : thread.line,
    diff_hunk: diffHunk(hub, thread),
    original_line: thread.line,
    original_commit_id: thread.sha,
    pull_request_review_id: review.databaseId,
    in_reply_to_id: comment === first ? undefined : first.databaseId,
  };
}

export function reviewJson(hub: Hub, review: Review) {
  const { created_at, updated_at: _, ...rest } = writingJson(hub, review);
  return { ...rest, state: review.state, commit_id: review.sha, submitted_at: created_at };
}

export function checkRunJson(hub: Hub, check: Check) {
  const finished = isFinished(check);
  return {
    id: check.databaseId,
    node_id: check.id,
    name: check.name,
    head_sha: check.sha,
    status: finished ? "completed" : check.state,
    conclusion: finished ? check.state : null,
    started_at: check.startedAt,
    completed_at: finished ? check.updatedAt : null,
    details_url: detailsUrl(hub, check),
    html_url: detailsUrl(hub, check),
    output: { title: check.title ?? null, summary: check.summary ?? null },
    app: { slug: "github-actions" },
  };
}

export function statusJson(check: Check) {
  return {
    id: check.databaseId,
    context: check.name,
    state: check.state,
    description: check.summary ?? null,
    target_url: check.url ?? null,
    created_at: check.startedAt,
    updated_at: check.updatedAt,
  };
}
