import { numbers } from "../../base/text/words.ts";
import { cyclesOf } from "./graph.ts";
import type { Policy } from "./policy.ts";
import { byPriority } from "./priority.ts";
import { localNumbers } from "./references.ts";
import type { Issue, Snapshot } from "./snapshot.ts";
import { type Standing, standing } from "./standing.ts";

/** Open issues, by priority and then lowest first, each with where it stands. */
export type Queue = Map<Issue, Standing>;

export function queueOf(snapshot: Snapshot, policy: Policy): Queue {
  const order = byPriority(snapshot, policy.priority);
  const issues = [...snapshot.issues.values()].sort((a, b) => order(a.number, b.number));
  return new Map(issues.map((issue) => [issue, standing(issue, snapshot, policy)]));
}

export function withStanding(queue: Queue, ...kinds: Standing["kind"][]): Issue[] {
  return [...queue].filter(([, { kind }]) => kinds.includes(kind)).map(([issue]) => issue);
}

/** Issues that block each other, which only a human can untangle. */
export function cyclesIn(queue: Queue): number[][] {
  const graph = new Map<number, number[]>();
  for (const [{ number }, place] of queue) {
    if (place.kind === "blocked") graph.set(number, localNumbers(place.by));
  }
  return cyclesOf(graph);
}

export function describeCycle(cycle: readonly number[]): string {
  return `${numbers(cycle)} block each other in a cycle. Remove one of the links.`;
}

const WORDS: Record<Standing["kind"], string> = {
  ready: "ready",
  in_review: "in review",
  merged: "merged",
  carried: "merged into a stack",
  stranded: "to recover",
  rejected: "rejected",
  blocked: "blocked",
  awaiting: "awaiting an answer",
  parked: "parked",
  held: "held",
  taken: "left to others",
  proposed: "proposed",
  container: "with sub-issues",
  outside: "outside the queue",
};

/** `3 ready, 1 blocked`. */
export function describeQueue(queue: Queue): string {
  const kinds = Object.keys(WORDS) as Standing["kind"][];
  return kinds.flatMap((kind) => {
    const size = withStanding(queue, kind).length;
    return size > 0 || kind === "ready" ? [`${size} ${WORDS[kind]}`] : [];
  }).join(", ");
}
