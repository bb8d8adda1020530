import { hasLabel } from "./labels.ts";
import { localNumbers } from "./references.ts";
import type { Issue, Snapshot } from "./snapshot.ts";

/**
 * Orders issue numbers by the `priority` labels, highest first. An issue with none has its epic's, or else comes last.
 * A blocker is as urgent as what it blocks.
 */
export function byPriority(
  { issues }: Pick<Snapshot, "issues">,
  priority: readonly string[] = [],
): (a: number, b: number) => number {
  if (priority.length === 0) return () => 0;
  const rankOf = (issue: Issue | undefined, depth = 0): number => {
    // GitHub nests sub-issues eight deep.
    if (!issue || depth > 8) return priority.length;
    const own = priority.findIndex((label) => hasLabel(issue, label));
    return own >= 0 ? own : rankOf(issues.get(issue.parent ?? 0), depth + 1);
  };
  const ranks = new Map<number, number>();
  const ranked = [...issues.values()].map((issue) => [issue.number, rankOf(issue)] as const);
  for (const [number, rank] of ranked.sort(([, a], [, b]) => a - b)) {
    const reached = [number];
    // The loop also visits what it adds.
    for (const next of reached) {
      if (ranks.has(next)) continue;
      ranks.set(next, rank);
      reached.push(...localNumbers(issues.get(next)?.blockers ?? []));
    }
  }
  return (a, b) => (ranks.get(a) ?? priority.length) - (ranks.get(b) ?? priority.length);
}
