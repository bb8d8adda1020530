/** Whether GitHub would merge a pull request that is green and has no conflict. */
import { PROOF_STATUS } from "../grade.ts";
import type { PullDetail } from "./snapshot.ts";

/** Why it would not, if that takes more than a person's approval. */
export function mergeObstacle({ merging, unresolved }: PullDetail): string | undefined {
  if (merging?.state !== "BLOCKED") return undefined;
  const { rules, review, isSigned } = merging;
  if (review === "CHANGES_REQUESTED") return "changes are requested";
  if (rules.resolvedThreads && unresolved.length > 0) return "its review threads have to be resolved";
  if (rules.signatures && !isSigned) return "its commits have to be signed";
  // With a merge queue, GitHub blocks every merge but the queue's own.
  return review === "REVIEW_REQUIRED" || rules.queue ? undefined : "one of its base's rules blocks the merge";
}

/** The required checks of which GitHub has heard nothing. polako's own status is never among a commit's `checks`. */
export function unreported({ merging, checks = [] }: PullDetail): string[] {
  const required = merging?.state === "BLOCKED" || merging?.state === "BEHIND" ? merging.rules.checks : [];
  return required.filter((name) => name !== PROOF_STATUS && !checks.some((check) => check.name === name));
}
