import { approvalTrail, isWaived, writersOf } from "./approval.ts";
import { isOverruled } from "./history.ts";
import { AWAITING_ANSWER, hasLabel } from "./labels.ts";
import { theirPullOf } from "./ownership.ts";
import { allSaidOn, issueOf, openPulls, type Policy, pullOf, roleMatters } from "./policy.ts";
import type { Blocker, Issue, Snapshot } from "./snapshot.ts";
import { stackOf } from "./stack.ts";
import { exclusion, question } from "./standing.ts";

/** What has to be read, beyond the lists, before a decision can be trusted. */
export interface Needs {
  threads: number[];
  pulls: number[];
  /** Named in text, and in another repository. */
  blockers: Blocker[];
}

/** `wanted` are issues whose threads the caller needs anyway. */
export function needsOf(snapshot: Snapshot, policy: Policy, wanted: readonly number[]): Needs {
  const issues = candidates(snapshot, policy);
  const open = openPulls(snapshot, policy);
  const threads = new Set([...wanted, ...open.map(({ number }) => number)]);
  for (const issue of issues) {
    const pull = pullOf(issue.number, snapshot, policy);
    if (hasLabel(issue, AWAITING_ANSWER) || (pull && !isOverruled(issue, pull))) threads.add(issue.number);
    if (theirPullOf(issue.number, snapshot, policy)?.endedAt) threads.add(issue.number);
  }
  // The loop also visits what it adds: the whole stack under each pull request.
  for (const number of threads) {
    for (const parent of issuesUnder(number, snapshot, policy)) threads.add(parent);
  }
  return {
    threads: [...threads].filter((number) => !snapshot.threads.has(number)),
    pulls: open.map(({ pull }) => pull.number).filter((number) => !snapshot.pullDetails.has(number)),
    blockers: [...new Set(issues.flatMap(({ blockers }) => blockers))].filter(({ open }) => open === undefined),
  };
}

/** The people whose rights matter and are not known yet. `briefed` are issues whose whole thread an agent will read. */
export function strangersIn(snapshot: Snapshot, policy: Policy, briefed: readonly number[]): string[] {
  const issues = candidates(snapshot, policy);
  const comments = [
    ...briefed.flatMap((number) => snapshot.threads.get(number)?.comments ?? []),
    ...issues.filter((issue) => hasLabel(issue, AWAITING_ANSWER)).flatMap((issue) => question(issue, snapshot).replies),
    ...[...snapshot.pullDetails.values()].flatMap(allSaidOn),
  ];
  const logins = [
    ...issues.flatMap((issue) => approvalTrail(issue, policy)).map(({ by }) => by),
    ...issues.filter((issue) => snapshot.repo.isPublic && isWaived(issue, policy)).flatMap(writersOf),
    ...comments.map(({ author }) => author),
  ];
  return [...new Set(logins)].filter((login) => roleMatters(login, snapshot) && !snapshot.roles.has(login));
}

function candidates(snapshot: Snapshot, policy: Policy): Issue[] {
  return [...snapshot.issues.values()].filter((issue) => !exclusion(issue, snapshot, policy));
}

/** The issues whose branches an issue's pull request targets or was built on. */
function issuesUnder(number: number, snapshot: Snapshot, policy: Policy): number[] {
  const pull = pullOf(number, snapshot, policy);
  if (!pull) return [];
  const target = issueOf(pull.base, policy);
  const parents = stackOf(pull, snapshot, policy)?.parents.map(({ issue }) => issue) ?? [];
  return target ? [target, ...parents] : parents;
}
