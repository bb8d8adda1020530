/** Which issues of a large backlog a shift with a gate label has to know. */
import { PROPOSED } from "./labels.ts";
import { openPulls, type Policy } from "./policy.ts";
import { localNumbers } from "./references.ts";
import type { Scope, Snapshot } from "./snapshot.ts";

/** Undefined without a gate label, as every issue may then be next. */
export function scopeOf(
  { label, reviewLabel, branchPrefix }: Pick<Policy, "label" | "reviewLabel" | "branchPrefix">,
  named: readonly number[] = [],
): Scope | undefined {
  return label ? { labels: [label, reviewLabel, PROPOSED], named, branchPrefix } : undefined;
}

/** The issues that decisions about those in the snapshot turn on, and that it lacks. Some may be closed. */
export function relatedTo(snapshot: Snapshot, scope: Scope): number[] {
  const related = [
    ...scope.named,
    ...openPulls(snapshot, scope).map(({ number }) => number),
    ...snapshot.issues.values().flatMap(({ parent, blockers, tasks = [] }) => [
      ...parent ? [parent] : [],
      ...localNumbers([...blockers, ...tasks]),
    ]),
  ];
  return [...new Set(related)].filter((number) => !snapshot.issues.has(number));
}
