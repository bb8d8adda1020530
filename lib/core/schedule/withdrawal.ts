import { hasLabel, NEEDS_HUMAN } from "../backlog/labels.ts";
import { pullOf } from "../backlog/policy.ts";
import type { Pull, Snapshot } from "../backlog/snapshot.ts";
import { standing } from "../backlog/standing.ts";
import { policyFor, whyOut } from "../batch/admission.ts";
import type { ShiftPolicy } from "./schedule.ts";

/** Work on an issue that has been picked up. `pull` is the pull request that it is for, if it has one yet. */
export interface Underway {
  issue: number;
  pull?: Pull;
}

/** Why work that is under way has to end, if a person has called it off since it began. */
export function whyWithdrawn(
  { issue: number, pull }: Underway,
  snapshot: Snapshot,
  policy: ShiftPolicy,
): string | undefined {
  const issue = snapshot.issues.get(number);
  if (!issue) return "it was closed";
  const isNamed = policy.batch && !policy.batch.labelled?.has(number);
  const place = standing(issue, snapshot, isNamed ? policyFor(issue, snapshot, policy) : policy);
  if (["container", "parked", "proposed", "outside", "held", "awaiting"].includes(place.kind)) return whyOut(place);
  if (place.kind === "taken" && pull?.state !== "open") return place.why;
  if (pull?.state !== "open") return undefined;
  const now = pullOf(number, snapshot, policy);
  if (now?.number !== pull.number || now.state !== "open") return `#${pull.number} was merged or closed`;
  const detail = snapshot.pullDetails.get(pull.number);
  return detail && hasLabel(detail, NEEDS_HUMAN) ? `#${pull.number} is labelled ${NEEDS_HUMAN}` : undefined;
}
