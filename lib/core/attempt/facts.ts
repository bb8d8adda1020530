import { type Policy, pullOf } from "../backlog/policy.ts";
import type { Issue, Snapshot } from "../backlog/snapshot.ts";
import type { Stack } from "../backlog/stack.ts";
import type { Proof } from "../proof/proof.ts";
import type { Facts } from "../wording/posts.ts";

/** The facts of a pull request that are known before its push. */
export type EarlyFacts = Omit<Facts, "commit">;

export function factsOf(
  { issue, gate, stack, own }: { issue: Issue; gate?: string; stack?: Stack; own?: string },
  proof: Proof,
  snapshot: Snapshot,
  policy: Policy,
): EarlyFacts {
  const pulls = stack?.parents.flatMap((parent) => pullOf(parent.issue, snapshot, policy)?.number ?? []) ?? [];
  return { issue: issue.number, gate, proof, own, stack: stack && { ...stack, pulls } };
}
