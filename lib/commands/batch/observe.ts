import { roleMatters } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Shift } from "../shift/shift.ts";
import { policyFor, type Request, writersOf } from "../../core/batch/admission.ts";

/** Reads all that a batch's plan depends on into the snapshot. An agent is about to be briefed on the `briefed` issues. */
export async function completeFor(
  { observer, settings }: Pick<Shift, "observer" | "settings">,
  snapshot: Snapshot,
  { numbers, policy, ungated }: Request,
  briefed: readonly number[] = [],
): Promise<Snapshot> {
  const issues = numbers.flatMap((number) => snapshot.issues.get(number) ?? []);
  const unlabelled = issues.filter((issue) => !policyFor(issue, snapshot, policy).label);
  if (unlabelled.length > 0) await observer.complete(snapshot, { ...policy, label: undefined }, briefed);
  await observer.complete(snapshot, policy, briefed);

  // Who wrote an issue decides whether its lines are trusted, and in public, whether it is worked without the label.
  const doubted = [
    ...(settings.trustIssueText ? issues : []),
    ...(snapshot.repo.isPublic && !ungated ? unlabelled : []),
  ];
  for (const login of new Set(doubted.flatMap(writersOf))) {
    if (roleMatters(login, snapshot)) snapshot.roles.set(login, await observer.roleOf(login));
  }
  return snapshot;
}
