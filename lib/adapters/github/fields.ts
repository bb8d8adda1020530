/** The GraphQL fields that polako reads, each beside the function that turns them into its own words. */
import { readProofMarker } from "../../core/grade.ts";
import { byTime, sameName } from "../../base/text/words.ts";
import { blockersInText } from "../../core/backlog/blocked_by.ts";
import { tasksInText } from "../../core/backlog/epics.ts";
import type { Blocker, Check, Comment, Issue, IssueEvent, Pull, Repository } from "../../core/backlog/snapshot.ts";

export interface Page<T> {
  /** GitHub gives null for what the token may not see. */
  nodes: (T | null)[];
  pageInfo?: { hasNextPage: boolean; endCursor: string };
}

type Actor = { __typename: string; login: string } | null;

export const MORE = "pageInfo { hasNextPage endCursor }";
const ACTOR = "{ __typename login }";

export function nodesOf<T>(page: Page<T> | null | undefined): T[] {
  return page?.nodes.filter((node) => node !== null) ?? [];
}

/** GraphQL drops a bot's suffix, which would let it pass for the person of that name. */
export function loginOf(actor: Actor | undefined): string {
  return actor?.__typename === "Bot" ? `${actor.login.replace(/\[bot\]$/, "")}[bot]` : actor?.login ?? "ghost";
}

export interface RawIssue {
  id: string;
  number: number;
  state: string;
  title: string;
  body: string;
  createdAt: string;
  author: Actor;
  authorAssociation: string;
  labels: Page<{ name: string }>;
  timelineItems: Page<{ __typename: string; createdAt: string; actor: Actor; label?: { name: string } }>;
  userContentEdits: Page<{ editedAt: string; editor: Actor }> | null;
  lastEditedAt?: string | null;
  editor?: Actor;
  parent?: Linked | null;
  subIssuesSummary?: { total: number; completed: number };
  blockedBy?: Page<Linked & { state: string }>;
  assignees?: Page<{ login: string }>;
  milestone?: { title: string } | null;
  closedByPullRequestsReferences?: Page<RawFix> | null;
}

interface RawFix extends Linked, Pick<RawPull, "state" | "author" | "headRefName" | "isCrossRepository"> {
  authorAssociation: string;
}

interface Linked {
  number: number;
  repository: { nameWithOwner: string };
}

const EVENTS: Record<string, IssueEvent["kind"]> = {
  LabeledEvent: "labeled",
  UnlabeledEvent: "unlabeled",
  ReopenedEvent: "reopened",
  RenamedTitleEvent: "edited",
};

const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];
const EDITS = `userContentEdits(first: 100) { nodes { editedAt editor ${ACTOR} } } lastEditedAt editor ${ACTOR}`;

/** Who wrote an issue's or a pull request's title and body, for `eventsOf`. */
export const AUTHORSHIP =
  `createdAt author ${ACTOR} ${EDITS} timelineItems(last: 10, itemTypes: [RENAMED_TITLE_EVENT]) {
  nodes { __typename ... on RenamedTitleEvent { createdAt actor ${ACTOR} } } }`;

export function issueFields(has: Repository["has"]): string {
  const linked = "number repository { nameWithOwner }";
  const events = Object.keys(EVENTS).map((type) =>
    `... on ${type} { createdAt actor ${ACTOR} ${/labeled/i.test(type) ? "label { name }" : ""} }`
  );
  return `id number state title body createdAt author ${ACTOR} authorAssociation
    labels(first: 100) { nodes { name } }
    timelineItems(last: 50, itemTypes: [LABELED_EVENT, UNLABELED_EVENT, REOPENED_EVENT, RENAMED_TITLE_EVENT]) {
      nodes { __typename ${events.join(" ")} }
    }
    ${EDITS} assignees(first: 10) { nodes { login } } milestone { title }
    closedByPullRequestsReferences(first: 5) {
      nodes { ${linked} state headRefName isCrossRepository author ${ACTOR} authorAssociation }
    }
    ${has.subIssues ? `parent { ${linked} } subIssuesSummary { total completed }` : ""}
    ${has.dependencies ? `blockedBy(first: 50) { nodes { ${linked} state } }` : ""}`;
}

/** `isOpenPull` settles a blocker in text that is a pull request; the snapshot itself knows the open issues. */
export function toIssue(raw: RawIssue, repo: string, isOpenPull: (number: number) => boolean): Issue {
  const tasks = tasksInText(raw.body, repo).filter((task) => task.repo || task.number !== raw.number);
  return {
    id: raw.id,
    number: raw.number,
    title: raw.title,
    body: raw.body,
    author: loginOf(raw.author),
    labels: nodesOf(raw.labels).map(({ name }) => name),
    parent: raw.parent && !otherRepo(raw.parent, repo) ? raw.parent.number : undefined,
    children: raw.subIssuesSummary ?? { total: 0, completed: 0 },
    tasks: tasks.length > 0 && !raw.subIssuesSummary?.total ? tasks : undefined,
    isByOutsider: !INSIDERS.includes(raw.authorAssociation),
    blockers: blockersOf(raw, repo, isOpenPull),
    events: eventsOf(raw),
    assignees: nodesOf(raw.assignees).map(({ login }) => login),
    milestone: raw.milestone?.title,
    fixes: nodesOf(raw.closedByPullRequestsReferences).filter(({ state }) => state === "OPEN").map((pull) => ({
      repo: otherRepo(pull, repo),
      number: pull.number,
      author: loginOf(pull.author),
      branch: pull.isCrossRepository || otherRepo(pull, repo) ? undefined : pull.headRefName,
      isByOutsider: pull.isCrossRepository && !INSIDERS.includes(pull.authorAssociation),
    })),
  };
}

function otherRepo({ repository }: Linked, own: string): string | undefined {
  return sameName(repository.nameWithOwner, own) ? undefined : repository.nameWithOwner;
}

/** GitHub's own links, then those that only the body names. One that the token may not see counts as open. */
function blockersOf(raw: RawIssue, repo: string, isOpenPull: (number: number) => boolean): Blocker[] {
  const linked = (raw.blockedBy?.nodes ?? []).map((node): Blocker =>
    node
      ? { repo: otherRepo(node, repo), number: node.number, open: node.state === "OPEN" }
      : { repo: "(private)", number: 0, open: true }
  );
  const isLinked = (blocker: Blocker): boolean =>
    linked.some(({ repo, number }) => number === blocker.number && sameName(repo ?? "", blocker.repo ?? ""));
  const written = blockersInText(raw.body, repo).filter((blocker) => !isLinked(blocker));
  return [...linked, ...written.map((each) => each.repo ? each : { ...each, open: isOpenPull(each.number) })];
}

/** Oldest first. */
export function eventsOf(raw: RawIssue): IssueEvent[] {
  const edits = nodesOf(raw.userContentEdits);
  // GitHub promises no order for that list, so its first page may lack the latest edit.
  if (raw.lastEditedAt && !edits.some(({ editedAt }) => editedAt === raw.lastEditedAt)) {
    edits.push({ editedAt: raw.lastEditedAt, editor: raw.editor ?? null });
  }
  const events: IssueEvent[] = [
    ...nodesOf(raw.timelineItems).map((item) => ({
      kind: EVENTS[item.__typename]!,
      by: loginOf(item.actor),
      at: item.createdAt,
      label: item.label?.name,
    })),
    // Once a body is edited, its first version is listed as an edit too.
    ...edits.filter(({ editedAt }) => editedAt > raw.createdAt)
      .map(({ editor, editedAt }) => ({ kind: "edited" as const, by: loginOf(editor), at: editedAt })),
  ];
  return events.sort((a, b) => byTime(a.at, b.at));
}

export interface RawPull {
  id: string;
  number: number;
  title: string;
  url: string;
  state: string;
  isDraft: boolean;
  isCrossRepository: boolean;
  headRefName: string;
  headRefOid: string;
  baseRefName: string;
  createdAt: string;
  closedAt: string | null;
  mergeCommit?: { oid: string } | null;
  author: Actor;
  body?: string;
  additions?: number;
  deletions?: number;
  changedFiles?: number;
  timelineItems?: Page<unknown>;
}

export const PULL =
  `id number title url state isDraft isCrossRepository headRefName headRefOid baseRefName createdAt closedAt mergeCommit { oid } author ${ACTOR}`;
export const PULL_IN_FULL =
  `${PULL} body additions deletions changedFiles timelineItems(last: 1, itemTypes: [BASE_REF_DELETED_EVENT]) { nodes { __typename } }`;

export function toPull(raw: RawPull): Pull {
  return {
    id: raw.id,
    number: raw.number,
    title: raw.title,
    url: raw.url,
    author: loginOf(raw.author),
    state: raw.state.toLowerCase() as Pull["state"],
    draft: raw.isDraft,
    branch: raw.headRefName,
    head: raw.headRefOid,
    base: raw.baseRefName,
    openedAt: raw.createdAt,
    endedAt: raw.state === "OPEN" ? undefined : raw.closedAt ?? raw.createdAt,
    mergeCommit: raw.mergeCommit?.oid,
    body: raw.body,
    size: raw.additions === undefined
      ? undefined
      : { additions: raw.additions, deletions: raw.deletions!, changed_files: raw.changedFiles! },
    graded: readProofMarker(raw.body),
    lostItsBase: raw.state === "CLOSED" && nodesOf(raw.timelineItems).length > 0,
  };
}

export interface RawComment {
  author: Actor;
  body: string;
  createdAt: string;
  /** Null while it is part of a review that has not been submitted. */
  publishedAt?: string | null;
  submittedAt?: string | null;
  commit?: { oid: string } | null;
  state?: string;
}

export const COMMENT = `author ${ACTOR} body createdAt`;

export function toComment(raw: RawComment): Comment {
  const at = raw.submittedAt ?? raw.publishedAt ?? raw.createdAt;
  return { author: loginOf(raw.author), body: raw.body, at, ...raw.commit && { commit: raw.commit.oid } };
}

export interface RawCheck {
  name?: string;
  databaseId?: number;
  status?: string;
  conclusion?: string | null;
  startedAt?: string | null;
  title?: string | null;
  checkSuite?: { workflowRun: { event: string; workflow: { name: string } } | null };
  context?: string;
  state?: string;
  createdAt?: string;
  description?: string | null;
}

export const CHECK = `
  ... on CheckRun { name databaseId status conclusion startedAt title checkSuite { workflowRun { event workflow { name } } } }
  ... on StatusContext { context state createdAt description }`;

export function toCheck(raw: RawCheck): Check {
  const name = raw.name ?? raw.context ?? "";
  const run = raw.checkSuite?.workflowRun;
  return {
    name,
    key: JSON.stringify([raw.name, raw.context, run?.workflow.name, run?.event]),
    state: (raw.status === "COMPLETED" ? raw.conclusion : raw.status ?? raw.state) ?? "",
    startedAt: raw.startedAt ?? raw.createdAt ?? "",
    id: raw.databaseId,
    summary: raw.title ?? raw.description ?? "",
  };
}

/** How an issue was closed, if not because it was done. */
export function declinedAs(stateReason: string | null | undefined): string | undefined {
  return { NOT_PLANNED: "not planned", DUPLICATE: "a duplicate" }[stateReason ?? ""];
}
