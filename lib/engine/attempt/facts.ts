import { type Policy, pullOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Facts } from "../../core/wording/posts.ts";
import type { Work } from "./work.ts";

/** The facts of a pull request that are known before its push. */
export type EarlyFacts = Omit<Facts, "commit" | "flags">;

export function factsOf({ issue, gate, stack }: Work, snapshot: Snapshot, policy: Policy): EarlyFacts {
  const pulls = stack?.parents.flatMap((parent) => pullOf(parent.issue, snapshot, policy)?.number ?? []) ?? [];
  return { issue: issue.number, gate, stack: stack && { ...stack, pulls } };
}
