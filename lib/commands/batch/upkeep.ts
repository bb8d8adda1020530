import { inFlight, settle, type Step, type Waiting } from "../../core/backlog/decide.ts";
import type { Queue } from "../../core/backlog/queue.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { standing } from "../../core/backlog/standing.ts";
import { policyFor, type Request } from "../../core/batch/admission.ts";
import type { Plan } from "../../core/batch/plan.ts";

/** What drain's own rules ask for the pull requests of a batch's issues: those that ended first, then the open ones. */
export function upkeepOf(snapshot: Snapshot, { numbers, policy, known }: Request, plan: Plan): (Step | Waiting)[] {
  const issues = numbers.filter((number) => !known?.has(number)).flatMap((number) => snapshot.issues.get(number) ?? []);
  const queue: Queue = new Map(
    issues.map((issue) => [issue, standing(issue, snapshot, policyFor(issue, snapshot, policy))]),
  );
  const ended = [...queue]
    .filter(([, { kind }]) => kind === "merged" || kind === "rejected")
    .flatMap(([issue, place]) => settle(issue, place, snapshot, policy) ?? []);
  const open = inFlight(snapshot, policy, queue).filter((item) => plan.get(issueNumberOf(item))?.state === "open");
  return [...ended, ...open];
}

export function issueNumberOf(item: Step | Waiting): number {
  return item.kind === "leave" ? item.number : item.issue.number;
}
