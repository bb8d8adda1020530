/** All that one repair run takes on: a conflict, red checks and feedback together. */
import { classifyChecks } from "./checks.ts";
import { type Feedback, unanswered } from "./feedback.ts";
import type { Policy } from "./policy.ts";
import type { Check, Pull, Snapshot } from "./snapshot.ts";
import type { Trouble } from "./tend.ts";

export interface Pending {
  failing: Check[];
  /** The oldest of what has had no answer. */
  feedback: Feedback[];
  /** How much more of it waits for a later run. */
  more: number;
}

export const NOTHING_PENDING: Pending = { failing: [], feedback: [], more: 0 };

/** The most points of one run, and the most characters of one comment and of all. */
export const PORTION = { points: 25, comment: 20_000, total: 60_000 };

export function pendingOn(pull: Pull, trouble: Trouble, snapshot: Snapshot, policy: Policy): Pending {
  const detail = snapshot.pullDetails.get(pull.number);
  if (!detail) return NOTHING_PENDING;
  const all = unanswered(pull, detail, snapshot, policy);
  const feedback = portionOf(all);
  const failingIn = (checks: Check[] | undefined): Check[] => {
    const state = classifyChecks(checks, Infinity);
    return state.kind === "failing" ? state.which : [];
  };
  const onBase = failingIn(detail.baseChecks).map(({ name }) => name);
  const beside = trouble.kind === "conflict"
    ? failingIn(detail.checks).filter(({ name }) => !onBase.includes(name))
    : [];
  return {
    failing: trouble.kind === "checks" ? trouble.failing : beside,
    feedback,
    more: all.length - feedback.length,
  };
}

/** Points that share a position stay together, as the marker that answers them cannot tell them apart. */
function portionOf(all: readonly Feedback[]): Feedback[] {
  let length = 0;
  const end = all.findIndex(({ body, position }, index) => {
    length += Math.min(body.length, PORTION.comment);
    return (index >= PORTION.points || length > PORTION.total) && position !== all[index - 1]!.position;
  });
  return end < 0 ? [...all] : all.slice(0, end);
}
