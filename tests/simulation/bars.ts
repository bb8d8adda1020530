// What the rules forbid for an issue, worked out from the hub's records alone. No function of polako is used here.
import { isOpen } from "./hub.ts";
import { branchOf, GATE_LABEL, OPERATOR, OUTSIDER, workOf } from "./names.ts";

/** The rule behind each bar: its number in CLAUDE.md, or a word for one that has none. */
export const RULES = {
  "behind a pull request in flight": "1",
  "implemented": "5",
  "closed": "5",
  "parked": "6",
  "proposed": "7",
  "outside the gate": "7",
  "not approved as it stands": "7",
  "a container": "9",
  "in an ungated public repository": "16",
  "waiting for an answer": "order",
  "blocked": "order",
  "blocked by work that is not begun": "order",
  "unfinished": "close",
};

/** The kind in the marker of a comment, as polako marks its own. */
export const kindOf = ({ body }) => /^<!-- polako: ?([\w-]+)/m.exec(body)?.[1];

/** When such an event last happened to an item, or 0. */
export function lastStep({ events }, kind, label) {
  return events.findLast((event) => event.kind === kind && event.label === label)?.step ?? 0;
}

/** The bars that hold for an issue now. All but `unfinished`, which forbids closing it, forbid starting on it. */
export function barsOf(world, issue) {
  return [...new Set(causesOf(world, issue).map(({ bar }) => bar))];
}

/** Each bar, once for each blocker or pull request that holds it up. */
export function causesOf({ hub, isGated }, issue) {
  const has = (label) => issue.labels.includes(label);
  const pull = hub.lastPullOf(branchOf(issue));
  const blockers = hub.openBlockersOf(issue);
  const children = hub.childrenOf(issue);
  const isUnbegun = (blocker) =>
    !hub.lastPullOf(branchOf(blocker)) && !blocker.comments.some((comment) => kindOf(comment) === "closed");
  const holds = {
    "behind a pull request in flight": hub.openPulls().filter((other) => isInFlight(hub, other)),
    "implemented": pull && !isOverruled(issue, pull),
    "closed": !isOpen(issue),
    "parked": has("needs-human"),
    "proposed": has("proposed"),
    "outside the gate": isGated && !has(GATE_LABEL) && !(has("in-review") && pull),
    "not approved as it stands": isGated && isTamperedWith(issue),
    "a container": children.length > 0,
    "in an ungated public repository": hub.settings.isPublic && !isGated,
    "waiting for an answer": isUnanswered(issue),
    "blocked": blockers,
    "blocked by work that is not begun": blockers.filter(isUnbegun),
    "unfinished": children.length > 0 ? isHeldOpen(issue, children) : !isDelivered(hub, issue, pull),
  };
  return Object.keys(holds).filter((bar) => holds[bar])
    .flatMap((bar) => [holds[bar]].flat().map((cause) => ({ bar, cause })));
}

/** A human has reopened or unparked the issue since its pull request ended. */
export function isOverruled(issue, { ended }) {
  return Math.max(lastStep(issue, "ReopenedEvent"), lastStep(issue, "UnlabeledEvent", "needs-human")) > ended?.step;
}

function isInFlight(hub, pull) {
  const issue = hub.issueOn(pull.branch);
  return !issue.labels.includes("needs-human") && !isUnanswered(issue);
}

function isUnanswered({ labels, comments }) {
  const asked = comments.findLastIndex((comment) => comment.by === OPERATOR && kindOf(comment) === "question");
  return labels.includes("awaiting-answer") &&
    comments.slice(asked + 1).every((comment) => comment.by === OUTSIDER || kindOf(comment));
}

function isTamperedWith({ events, edits }) {
  const approval = events.findLast(({ kind, label }) => kind === "LabeledEvent" && label === GATE_LABEL);
  return approval?.by === OUTSIDER || edits.some(({ by, step }) => by === OUTSIDER && step > approval?.step);
}

function isHeldOpen(container, children) {
  const isHeldByLabel = container.labels.some((label) => ["needs-human", "proposed"].includes(label));
  return children.some(isOpen) || isHeldByLabel || lastStep(container, "ReopenedEvent") > 0;
}

/** Merged is not enough: its work has to have reached the default branch. */
function isDelivered(hub, issue, pull) {
  const holdsIt = (commit) => workOf(issue) in hub.graph.tree(commit);
  return pull?.state === "MERGED" && !isOverruled(issue, pull) && (holdsIt(hub.main) || !holdsIt(pull.head));
}
