// What can be done to issues, and to the part of a pull request that is like one.
import { demand } from "./access.ts";
import { BODY_LIMIT, checkLength, checkPresent, now, record, Refusal, register, tick, writing } from "./state.ts";
import type { Comment, Hub, Issue, Thread, ThreadBase, Writing } from "./state.ts";

export interface NewThread {
  title: string;
  body?: string | null;
  number?: number;
}

function checkTitle(title: string): void {
  checkPresent("Title", title);
  checkLength("Title", title, 256);
}

export function threadFields(hub: Hub, author: string, given: NewThread): Omit<ThreadBase, "id" | "databaseId"> {
  checkTitle(given.title);
  const text = writing(hub, author, given.body ?? "");
  return {
    ...text,
    number: given.number ?? ++hub.lastNumber,
    title: given.title,
    madeAt: now(hub),
    labels: [],
    assignees: [],
    comments: [],
    events: [],
  };
}

export function createIssue(hub: Hub, author: string, given: NewThread, foreign?: string): Issue {
  if (hub.repo.hasIssues === false) throw new Refusal(410, "Issues are disabled for this repo");
  const issue = register<Issue>(hub, "I", {
    ...threadFields(hub, author, given),
    kind: "issue",
    state: "open",
    foreign,
    subIssues: [],
    blockedBy: [],
    blocking: [],
    closers: new Set(),
  });
  if (!foreign) hub.threads.set(issue.number, issue);
  return issue;
}

export function addComment(hub: Hub, author: string, thread: Thread, body: string): Comment {
  checkPresent("Body", body);
  const comment = register<Comment>(hub, "IC", { ...writing(hub, author, body), kind: "comment", thread });
  thread.comments.push(comment);
  thread.updatedAt = comment.createdAt;
  return comment;
}

export function editBody(hub: Hub, editor: string, text: Writing, body: string): void {
  demand(hub, editor, "push", "Update", text);
  checkLength("Body", body, BODY_LIMIT);
  if (body === text.body) return;
  text.updatedAt = tick(hub);
  text.edits.push({ editor, at: text.updatedAt, before: text.body, body });
  text.body = body;
}

export function editComment(hub: Hub, editor: string, comment: Comment, body: string): void {
  editBody(hub, editor, comment, body);
  comment.thread.updatedAt = tick(hub);
}

export function rename(hub: Hub, actor: string, thread: Thread, title: string): void {
  demand(hub, actor, "push", "Update", thread);
  checkTitle(title);
  if (title === thread.title) return;
  record(hub, thread, "RenamedTitleEvent", actor, { previousTitle: thread.title, currentTitle: title });
  thread.title = title;
}

export function closeIssue(hub: Hub, actor: string, issue: Issue, reason = "completed"): void {
  demand(hub, actor, "triage", "CloseIssue", issue);
  if (issue.state === "closed") return;
  record(hub, issue, "ClosedEvent", actor, { stateReason: reason.toUpperCase() });
  Object.assign(issue, { state: "closed", stateReason: reason.toLowerCase(), closedAt: issue.updatedAt });
}

export function reopenIssue(hub: Hub, actor: string, issue: Issue): void {
  demand(hub, actor, "triage", "ReopenIssue", issue);
  if (issue.state === "open") return;
  record(hub, issue, "ReopenedEvent", actor, { stateReason: "REOPENED" });
  Object.assign(issue, { state: "open", stateReason: "reopened", closedAt: undefined });
}

export function addSubIssue(hub: Hub, actor: string, parent: Issue, child: Issue): void {
  demand(hub, actor, "triage", "AddSubIssue");
  if (child.parent) throw new Refusal(422, "Sub issue may only have one parent");
  checkRoomUnder(parent);
  if (lineage(parent).includes(child)) throw new Refusal(422, "Sub issue may not create a circular relationship");
  child.parent = parent;
  parent.subIssues.push(child);
  parent.updatedAt = child.updatedAt = tick(hub);
}

export function removeSubIssue(hub: Hub, actor: string, child: Issue): void {
  demand(hub, actor, "triage", "RemoveSubIssue");
  child.parent?.subIssues.splice(child.parent.subIssues.indexOf(child), 1);
  child.parent = undefined;
}

export function checkRoomUnder(parent: Issue): void {
  if (parent.subIssues.length >= 100) throw new Refusal(422, "Parent cannot have more than 100 sub-issues");
  if (lineage(parent).length >= 8) throw new Refusal(422, "Sub-issues cannot be nested more than 8 levels deep");
}

function lineage(issue: Issue): Issue[] {
  return issue.parent ? [issue, ...lineage(issue.parent)] : [issue];
}

export function addBlockedBy(hub: Hub, actor: string, issue: Issue, blocker: Issue): void {
  demand(hub, actor, "triage", "AddBlockedBy");
  if (issue === blocker) throw new Refusal(422, "Target issue cannot be the same as the source issue");
  if (issue.blockedBy.includes(blocker)) throw new Refusal(422, "Target issue has already been taken");
  if (issue.blockedBy.length >= 50 || blocker.blocking.length >= 50) {
    throw new Refusal(422, "An issue cannot have more than 50 dependencies each way");
  }
  issue.blockedBy.push(blocker);
  blocker.blocking.push(issue);
  issue.updatedAt = tick(hub);
}
