import { sameName } from "../../base/text/words.ts";
import { isWaived, whyHeld } from "./approval.ts";
import { isOverruled, lastEvent } from "./history.ts";
import { AWAITING_ANSWER, DESIGN, hasLabel, NEEDS_HUMAN, PROPOSED } from "./labels.ts";
import { hasMarker, readMarker } from "./markers.ts";
import { whyTaken } from "./ownership.ts";
import { isTrusted, type Policy, pullOf } from "./policy.ts";
import type { Blocker, Comment, Issue, Pull, Snapshot } from "./snapshot.ts";
import { fateOf } from "./stack.ts";

export type Standing =
  | { kind: "container" }
  | { kind: "parked" }
  | { kind: "proposed" }
  /** Skipped, not named, for a design, or without the milestone or the gate label. */
  | { kind: "outside"; why: string }
  | { kind: "held"; why: string }
  /** It is someone else's work. */
  | { kind: "taken"; why: string }
  | { kind: "awaiting"; since: string }
  | { kind: "in_review"; pull: Pull }
  | { kind: "merged"; pull: Pull }
  /** Merged into the branch of a pull request that is still open. */
  | { kind: "carried"; pull: Pull; by: Pull }
  /** Its pull request went down with the branch that it was stacked on. */
  | { kind: "stranded"; pull: Pull }
  | { kind: "rejected"; pull: Pull }
  | { kind: "blocked"; by: Blocker[] }
  | { kind: "ready" };

/** Why an issue is, or is not, in the queue. Order matters: exclusion beats inclusion. */
export function standing(issue: Issue, snapshot: Snapshot, policy: Policy): Standing {
  const excluded = exclusion(issue, snapshot, policy);
  if (excluded) return excluded;
  const held = whyHeld(issue, snapshot, policy);
  if (held) return { kind: "held", why: held };
  if (hasLabel(issue, AWAITING_ANSWER)) {
    const { since, replies } = question(issue, snapshot);
    if (!replies.some(({ author }) => isTrusted(author, snapshot, policy))) return { kind: "awaiting", since };
  }
  const pull = pullOf(issue.number, snapshot, policy);
  if (pull?.state === "open") return { kind: "in_review", pull };
  const fate = pull && !isOverruled(issue, pull) ? fateOf(pull, snapshot, policy) : undefined;
  if (fate?.kind === "merged" || fate?.kind === "carried") return fate;
  const taken = whyTaken(issue, snapshot, policy);
  if (taken) return { kind: "taken", why: taken };
  if (fate) return fate;
  const by = issue.blockers.filter((blocker) => isOpen(blocker, snapshot));
  return by.length > 0 ? { kind: "blocked", by } : { kind: "ready" };
}

/** What keeps an issue out whoever wrote or labelled it. */
export function exclusion(issue: Issue, snapshot: Snapshot, policy: Policy): Standing | undefined {
  if (policy.named?.includes(issue.number) === false) return { kind: "outside", why: "not named" };
  if (issue.children.total > 0) return { kind: "container" };
  if (hasLabel(issue, NEEDS_HUMAN)) return { kind: "parked" };
  if (hasLabel(issue, PROPOSED) && !policy.approved?.has(issue.number)) return { kind: "proposed" };
  if (hasLabel(issue, DESIGN)) return { kind: "outside", why: `labelled ${DESIGN}` };
  if (policy.skip.includes(issue.number)) return { kind: "outside", why: "skipped" };
  if (!isInMilestone(issue, policy)) return { kind: "outside", why: `not in the milestone ${policy.milestone}` };
  if (!policy.label || hasLabel(issue, policy.label) || isWaived(issue, policy)) return undefined;
  // A batch swaps the gate label for the review label when it opens the pull request.
  const inReview = hasLabel(issue, policy.reviewLabel) && pullOf(issue.number, snapshot, policy);
  return inReview ? undefined : { kind: "outside", why: `not labelled ${policy.label}` };
}

export function isInMilestone(issue: Issue, { milestone }: Policy): boolean {
  return !milestone || sameName(issue.milestone ?? "", milestone);
}

/** When polako last asked, what, and what people have said since. */
export function question(issue: Issue, snapshot: Snapshot): { since: string; text?: string; replies: Comment[] } {
  const { viewer } = snapshot.repo;
  const comments = snapshot.threads.get(issue.number)?.comments ?? [];
  // Another operator's polako may have asked. It put the label on then.
  const labeller = issue.events.findLast(({ label = "" }) => sameName(label, AWAITING_ANSWER))?.by ?? viewer;
  const asked = comments.findLastIndex((comment) =>
    [viewer, labeller].some((by) => readMarker(comment, "question", by))
  );
  const labelled = lastEvent(issue, "labeled", AWAITING_ANSWER) ?? "";
  // Without a marker, the label was put on by hand or by another tool, and its time is all there is.
  const isMarked = asked >= 0 && comments[asked]!.at >= (lastEvent(issue, "unlabeled", AWAITING_ANSWER) ?? "");
  const later = isMarked ? comments.slice(asked + 1) : comments.filter(({ at }) => at > labelled);
  return {
    since: isMarked ? comments[asked]!.at : labelled,
    text: isMarked ? comments[asked]!.body : undefined,
    replies: later.filter(({ body }) => !hasMarker(body)),
  };
}

function isOpen(blocker: Blocker, snapshot: Snapshot): boolean {
  return (!blocker.repo && snapshot.issues.has(blocker.number)) || blocker.open !== false;
}
