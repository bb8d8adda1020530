/** Whether a batch takes an issue on its own account, before its blockers are looked at. */
import { whyUnvetted } from "../backlog/approval.ts";
import { hasLabel } from "../backlog/labels.ts";
import { type Policy, pullOf } from "../backlog/policy.ts";
import type { Issue, Snapshot } from "../backlog/snapshot.ts";
import { type Standing, standing } from "../backlog/standing.ts";

/** What a batch is asked to work. */
export interface Request {
  numbers: readonly number[];
  policy: Policy;
  /** A public repository's unlabelled issues may be worked whoever wrote them. */
  ungated: boolean;
  /** The issues that had the label when the batch began. A human who takes it off withdraws the issue. */
  labelled?: ReadonlySet<number>;
  /** What this shift has found out that the snapshot may not show yet. */
  known?: ReadonlyMap<number, Finding>;
}

/** Why an issue failed, or that it needs no pull request of its own. */
export type Finding = { failed: string } | "absorbed" | "done";

export interface Admission {
  /** `open` has its pull request. `absorbed` was done by a blocker's branch, and `done` is on the base. */
  state: "planned" | "open" | "absorbed" | "done" | "excluded";
  why?: string;
}

export function admit(number: number, snapshot: Snapshot, request: Request): Admission {
  const finding = request.known?.get(number);
  if (finding) return typeof finding === "string" ? { state: finding } : excluded(finding.failed);

  const { policy } = request;
  const issue = snapshot.issues.get(number);
  if (!issue) {
    const isMerged = pullOf(number, snapshot, policy)?.state === "merged";
    return isMerged ? { state: "done" } : excluded("it is not an open issue");
  }

  const ownPolicy = request.labelled?.has(number) ? policy : policyFor(issue, snapshot, policy);
  const place = standing(issue, snapshot, ownPolicy);
  if (place.kind === "merged") return { state: "done" };
  const why = whyOut(place);
  if (why) return excluded(why);

  const unvetted = !request.ungated && !ownPolicy.label && whyUnvetted(issue, snapshot, policy);
  if (unvetted) return excluded(unvetted);
  if (place.kind === "in_review") return { state: "open" };
  return { state: isAbsorbed(issue, snapshot, policy) ? "absorbed" : "planned" };
}

function excluded(why: string): Admission {
  return { state: "excluded", why };
}

/** Why a batch cannot work an issue that stands so, if it cannot. */
export function whyOut(place: Standing): string | undefined {
  switch (place.kind) {
    case "container":
      return "it has sub-issues";
    case "parked":
    case "proposed":
      return `it is ${place.kind}`;
    case "outside":
      return `it is ${place.why}`;
    case "held":
      return `it is held: ${place.why}`;
    case "taken":
      return place.why;
    case "awaiting":
      return "it waits for an answer";
    case "carried":
      return `it was merged into #${place.by.number}`;
    case "stranded":
      return `#${place.pull.number} lost its base, and polako drain recovers it`;
    case "rejected":
      return `#${place.pull.number} was closed unmerged`;
    default:
      return undefined;
  }
}

/** It has the gate label, or has traded it for the review label and a pull request. */
export function isLabelled(issue: Issue, snapshot: Snapshot, policy: Policy): boolean {
  return hasLabel(issue, policy.label ?? "") ||
    (hasLabel(issue, policy.reviewLabel) && pullOf(issue.number, snapshot, policy) !== undefined);
}

/** A batch leaves such an issue in review with no pull request of its own. */
export function isAbsorbed(issue: Issue, snapshot: Snapshot, policy: Policy): boolean {
  return issue.blockers.length > 0 && hasLabel(issue, policy.reviewLabel) && !isLabelled(issue, snapshot, policy);
}

/** Naming an issue stands in for the label. Where it does carry the label, the label's checks hold. */
export function policyFor(issue: Issue, snapshot: Snapshot, policy: Policy): Policy {
  return isLabelled(issue, snapshot, policy) ? policy : { ...policy, label: undefined };
}
