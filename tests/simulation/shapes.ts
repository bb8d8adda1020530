// The hub's records as GitHub's GraphQL shows them.
import { isOpen } from "./hub.ts";
import { OPERATOR, REPO } from "./names.ts";

/** The same few times are shown again and again, and a date is slow to print. */
const times = new Map();
const time = (ms) => times.getOrInsertComputed(ms, () => `${new Date(ms).toISOString().slice(0, 19)}Z`);
const actor = (login) => ({ __typename: "User", login });
const linked = ({ number, state }) => ({ number, state, repository: { nameWithOwner: REPO } });

export const page = (nodes) => ({ nodes, totalCount: nodes.length });
export const labelsOf = ({ labels }) => page(labels.map((name) => ({ name })));

export function commentsOf(comments) {
  return page(comments.map(({ by, body, at, state, commit }) => (
    {
      author: actor(by),
      body,
      createdAt: time(at),
      state,
      commit: commit && { oid: commit },
      viewerDidAuthor: by === OPERATOR,
    }
  )));
}

export function listsOf(hub) {
  return {
    viewer: { login: OPERATOR },
    repository: {
      id: "repository",
      url: `https://github.com/${REPO}`,
      visibility: hub.settings.isPublic ? "PUBLIC" : "PRIVATE",
      viewerPermission: "ADMIN",
      rulesets: { totalCount: 0 },
      defaultBranchRef: { name: "main", target: { oid: hub.main } },
      top: { entries: hub.settings.hasCi ? [{ name: ".github" }] : [] },
      labels: page([...hub.labels].map((name) => ({ id: name, name }))),
      issues: page(hub.issues.filter(isOpen).map((issue) => issueOf(hub, issue))),
      pullRequests: page(hub.pulls.filter(isOpen).map((pull) => listedPull(hub, pull))),
      ended: page(hub.pulls.filter(({ ended }) => ended).map((pull) => listedPull(hub, pull))),
    },
  };
}

export function issueOf(hub, issue) {
  const children = hub.childrenOf(issue);
  return {
    ...itemOf(issue),
    body: issue.body,
    labels: labelsOf(issue),
    timelineItems: page(issue.events.map(({ kind, by, at, label }) => (
      { __typename: kind, createdAt: time(at), actor: actor(by), label: label && { name: label } }
    ))),
    userContentEdits: page(issue.edits.map(({ by, at }) => ({ editedAt: time(at), editor: actor(by) }))),
    parent: issue.parent && linked(hub.issue(issue.parent)),
    subIssuesSummary: { total: children.length, completed: children.filter((child) => !isOpen(child)).length },
    blockedBy: page(issue.linked.map((number) => linked(hub.issue(number)))),
  };
}

export function pullOf(hub, pull) {
  const timelineItems = page(pull.lostItsBase ? [{ __typename: "BaseRefDeletedEvent" }] : []);
  return { ...listedPull(hub, pull), body: pull.body, additions: 1, deletions: 0, changedFiles: 1, timelineItems };
}

export function detailOf(hub, pull) {
  const shown = pullOf(hub, pull);
  const base = hub.branches.get(pull.base);
  return {
    ...shown,
    mergeable: mergeability(hub, { ...pull, head: shown.headRefOid }),
    labels: labelsOf(pull),
    commits: page([{ commit: commitOf(hub, shown.headRefOid) }]),
    history: page(
      hub.graph.only(shown.headRefOid, base ? [base] : []).map(({ id, at, parents }) => (
        {
          commit: { oid: id, authoredDate: time(at), committedDate: time(at), parents: { totalCount: parents.length } },
        }
      )),
    ),
    baseRef: base ? { target: commitOf(hub, base) } : null,
    comments: commentsOf(pull.comments),
    reviews: commentsOf(pull.reviews),
    reviewThreads: page(pull.lines.map((line) => (
      { id: String(line.step), path: "readme", line: 1, comments: commentsOf([line, ...line.replies ?? []]) }
    ))),
  };
}

function mergeability(hub, pull) {
  if (!isOpen(pull) || hub.world.mishap("mergeable unknown")) return "UNKNOWN";
  return hub.conflicts(pull) ? "CONFLICTING" : "MERGEABLE";
}

export function checksOf({ checks, world: { now } }, commit) {
  const check = checks.get(commit);
  if (!check || now < check.from) return [];
  const run = { name: "ci", databaseId: check.id, startedAt: time(check.from) };
  if (now < check.until) return [{ ...run, status: "IN_PROGRESS", conclusion: null }];
  return [{ ...run, status: "COMPLETED", conclusion: check.isGreen ? "SUCCESS" : "FAILURE" }];
}

function commitOf(hub, oid) {
  const checks = checksOf(hub, oid);
  const statusCheckRollup = checks.length > 0 ? { contexts: page(checks) } : null;
  return { oid, committedDate: time(hub.graph.get(oid).at), statusCheckRollup };
}

function listedPull(hub, pull) {
  return {
    ...itemOf(pull),
    url: `https://github.com/${REPO}/pull/${pull.number}`,
    isDraft: !!pull.draft,
    isCrossRepository: !!pull.isFork,
    headRefName: pull.branch,
    headRefOid: isOpen(pull) && hub.world.now < pull.lag?.until ? pull.lag.head : pull.head,
    baseRefName: pull.base,
    mergeCommit: pull.mergeCommit && { oid: pull.mergeCommit },
    closedAt: pull.ended ? time(pull.ended.at) : null,
  };
}

function itemOf({ number, title, state, made }) {
  return { id: String(number), number, title, state, createdAt: time(made.at), author: actor(made.by) };
}
