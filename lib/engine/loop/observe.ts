/** Reading GitHub until a schedule can be trusted. */
import { writersOf } from "../../core/backlog/approval.ts";
import { roleMatters } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { policyFor } from "../../core/batch/admission.ts";
import { NO_PROGRESS } from "../../core/schedule/progress.ts";
import { type Schedule, schedule, type ShiftPolicy } from "../../core/schedule/schedule.ts";
import type { ForgeReader } from "../ports/forge.ts";

/** Adds all that a schedule depends on to the snapshot. An agent may be briefed on the `briefed` issues. */
export async function completeFor(
  forge: ForgeReader,
  snapshot: Snapshot,
  policy: ShiftPolicy,
  wanted: readonly number[] = [],
  briefed = wanted,
): Promise<Snapshot> {
  const { batch } = policy;
  const issues = batch?.numbers.flatMap((number) => snapshot.issues.get(number) ?? []) ?? [];
  const unlabelled = issues.filter((issue) => !policyFor(issue, snapshot, policy).label);
  if (unlabelled.length > 0) await forge.complete(snapshot, { ...policy, label: undefined }, wanted, briefed);
  await forge.complete(snapshot, policy, wanted, briefed);

  // Who wrote an issue decides whether its lines are trusted, and in public, whether it is worked without the label.
  const doubted = [
    ...policy.trustIssueText ? issues : [],
    ...snapshot.repo.isPublic && !batch?.ungated ? unlabelled : [],
  ];
  for (const login of new Set(doubted.flatMap(writersOf))) {
    if (roleMatters(login, snapshot)) snapshot.roles.set(login, await forge.roleOf(login));
  }
  return snapshot;
}

/** The schedule, with each step confirmed against its issue's own thread. The threads of `wanted` issues are read as well. */
export async function confirmedSchedule(
  forge: ForgeReader,
  snapshot: Snapshot,
  policy: ShiftPolicy,
  progress = NO_PROGRESS,
  wanted: readonly number[] = [],
): Promise<Schedule> {
  const issuesOf = ({ start }: Schedule): number[] => start.map(({ issue }) => issue.number);
  // The likely steps are read in the same request as the rest.
  await completeFor(forge, snapshot, policy, [...wanted, ...issuesOf(schedule(snapshot, policy, progress))], []);
  const confirmed = new Set<number>();
  // A thread may change the schedule, so this goes on until one stands.
  while (true) {
    const next = schedule(snapshot, policy, progress);
    const open = issuesOf(next).filter((number) => !confirmed.has(number));
    if (open.length === 0) return next;
    for (const number of open) confirmed.add(number);
    await completeFor(forge, snapshot, policy, open);
  }
}

/** The same schedule, for those who only look. It reads no thread when the lists say it all. */
export async function previewSchedule(forge: ForgeReader, snapshot: Snapshot, policy: ShiftPolicy): Promise<Schedule> {
  if (!snapshot.hasAllPulls && !policy.batch) return await confirmedSchedule(forge, snapshot, policy);
  return schedule(await completeFor(forge, snapshot, policy), policy);
}
