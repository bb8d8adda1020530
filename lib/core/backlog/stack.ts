import { marker, readMarker } from "./markers.ts";
import { issueOf, type Policy, pullOf } from "./policy.ts";
import type { Pull, Snapshot } from "./snapshot.ts";
import type { Standing } from "./standing.ts";

/** A branch of origin, and where it stood. */
export interface Base {
  name: string;
  commit: string;
}

/** The branch that a pull request targets, with the commit that its own work starts from. */
export interface Target {
  base: Base;
  stack?: Stack;
}

/** What a pull request was built on, besides the base. */
export interface Stack {
  /** Each blocker with the commit that its branch had then. The first is the one that the pull request targets. */
  parents: Parent[];
  /** Its own commits are those after this one. */
  from: string;
}

export interface Parent {
  issue: number;
  commit: string;
}

/** Where a stacked pull request belongs now. With no parents, on the base. */
export interface Restack {
  parents: Parent[];
  from: string;
  /** The base that a blocker has reached, which need not be this shift's. The new start has to hold its tip. */
  into?: string;
}

/** What a stacked pull request has to do, given what has become of its blockers. */
type Placement = { kind: "settled" } | { kind: "move"; restack: Restack } | Obstacle;

type Obstacle =
  /** A blocker has no pull request yet, or its `pull` went down and may still be replaced. */
  | { kind: "later"; pull?: Pull }
  /** A blocker's work will never arrive. */
  | { kind: "orphaned"; pull: Pull };

type Fate = Extract<Standing, { pull: Pull }>;

const COMMIT = "[0-9a-f]{40,64}";
const PARENT = new RegExp(`(\\d{1,9}):(${COMMIT})`, "g");
const FROM = new RegExp(`^${COMMIT}$`);

export function stackMarker({ parents, from }: Stack): string {
  return marker("stack", { on: parents.map(({ issue, commit }) => `${issue}:${commit}`).join(), from });
}

/** By its marker, which outlives GitHub's own retargeting; or, for a pull request that someone else stacked, by its base. */
export function stackOf(pull: Pull, snapshot: Snapshot, policy: Policy): Stack | undefined {
  const marked = markedStack(pull, snapshot.repo.viewer);
  if (marked) return marked;
  const issue = issueOf(pull.base, policy);
  const commit = issue && pullOf(issue, snapshot, policy)?.head;
  return issue && commit ? { parents: [{ issue, commit }], from: commit } : undefined;
}

function markedStack({ author, body = "" }: Pull, viewer: string): Stack | undefined {
  const { on = "", from = "" } = readMarker({ author, body }, "stack", viewer) ?? {};
  const parents = [...on.matchAll(PARENT)].map(([, issue, commit]) => ({ issue: Number(issue), commit: commit! }));
  return parents.length > 0 && FROM.test(from) ? { parents, from } : undefined;
}

/** What has become of an ended pull request's work. Merged into a blocker's branch is not yet delivered. */
export function fateOf(pull: Pull, snapshot: Snapshot, policy: Policy): Fate {
  if (pull.state === "closed") {
    return { kind: pull.lostItsBase && issueOf(pull.base, policy) ? "stranded" : "rejected", pull };
  }
  // Follow the work down the stack, merge by merge, until it reaches a branch that is no issue's.
  const passed = new Set<Pull>();
  let last = pull;
  while (issueOf(last.base, policy) && !passed.has(last)) {
    passed.add(last);
    const carrier = carrierOf(last, snapshot);
    if (!carrier) return last === pull ? { kind: "stranded", pull } : wentDown(pull, last, snapshot, policy);
    if (carrier.state === "open") return { kind: "carried", pull, by: carrier };
    if (carrier.lostItsBase) return wentDown(pull, carrier, snapshot, policy);
    if (carrier.state === "closed") return { kind: "rejected", pull: carrier };
    last = carrier;
  }
  return { kind: "merged", pull };
}

/** The pull request that was open for a branch when another was merged into it, or that one's latest replacement. */
function carrierOf(merged: Pull, snapshot: Snapshot): Pull | undefined {
  const pulls = snapshot.pulls.get(merged.base) ?? [];
  const mergedAt = merged.endedAt!;
  let carrier = pulls.find(({ openedAt, endedAt = mergedAt }) => openedAt <= mergedAt && mergedAt <= endedAt);
  for (const later of pulls) {
    if (carrier && later.body?.includes(replaces(carrier))) carrier = later;
  }
  return carrier;
}

/** Work on a branch that went down waits for that one's replacement, if one can come. */
function wentDown(pull: Pull, carrier: Pull, snapshot: Snapshot, policy: Policy): Fate {
  return isAbandoned(carrier, snapshot, policy)
    ? { kind: "rejected", pull: carrier }
    : { kind: "carried", pull, by: carrier };
}

/** No replacement will come for a pull request that went down: its issue is closed, or was started afresh. */
function isAbandoned({ branch, number }: Pull, snapshot: Snapshot, policy: Policy): boolean {
  const next = snapshot.pulls.get(branch)!.find((other) => other.number > number);
  // A body that has not been read yet may still say that it is the replacement.
  return next ? next.body !== undefined : !snapshot.issues.has(issueOf(branch, policy)!);
}

/** How a pull request says that it carries on another's commits. */
export function replaces({ number }: Pull): string {
  return `Replaces #${number}, which went down with the branch that it was stacked on.`;
}

/** What the blockers' fates ask of a stacked pull request: nothing, to move, to wait for one of them, or to give up. */
export function restackOf(stack: Stack, snapshot: Snapshot, policy: Policy): Placement {
  // By pull request, as one may hold the work of several blockers.
  const holders = new Map<number, Parent>();
  let into: string | undefined;
  for (const { issue } of stack.parents) {
    const work = whereIsWorkOf(issue, snapshot, policy);
    if (work.kind === "later" || work.kind === "orphaned") return work;
    if (work.kind === "landed") into = work.into;
    else holders.set(work.pull.number, { issue: issueOf(work.pull.branch, policy)!, commit: work.pull.head });
  }
  const parents = [...holders.values()];
  if (into) return { kind: "move", restack: { parents, from: stack.from, into } };
  if (JSON.stringify(parents) === JSON.stringify(stack.parents)) return { kind: "settled" };
  return { kind: "move", restack: { parents, from: stack.from } };
}

function whereIsWorkOf(
  blocker: number,
  snapshot: Snapshot,
  policy: Policy,
): { kind: "open"; pull: Pull } | { kind: "landed"; into: string } | Obstacle {
  const pull = pullOf(blocker, snapshot, policy);
  if (!pull) return { kind: "later" };
  if (pull.state === "open") return { kind: "open", pull };
  const fate = fateOf(pull, snapshot, policy);
  if (fate.kind === "merged") return { kind: "landed", into: rootOf(pull, snapshot, policy) };
  if (fate.kind === "rejected") return { kind: "orphaned", pull: fate.pull };
  const holder = fate.kind === "carried" ? fate.by : pull;
  if (holder.state === "open") return { kind: "open", pull: holder };
  return { kind: isAbandoned(holder, snapshot, policy) ? "orphaned" : "later", pull: holder };
}

/** The branch at the bottom of a pull request's stack. */
function rootOf(pull: Pull, snapshot: Snapshot, policy: Policy): string {
  const stack = new Set([pull]);
  // The loop also visits what it adds, and a set ends it even where the bases form a circle.
  for (const { base } of stack) {
    const issue = issueOf(base, policy);
    const under = issue && pullOf(issue, snapshot, policy);
    if (under) stack.add(under);
  }
  return [...stack].at(-1)!.base;
}

/** The pull request that delivered an issue. GitHub's word is the proof, since a squash leaves no ancestry. */
export function deliveredBy(issue: number, snapshot: Snapshot, policy: Policy): Pull | undefined {
  const pull = pullOf(issue, snapshot, policy);
  return pull?.state === "merged" && fateOf(pull, snapshot, policy).kind === "merged" ? pull : undefined;
}

/** The git arguments that put the commits after `from` on a new base. */
export function rebaseOnto(base: string, from: string): string[] {
  return ["rebase", "--onto", base, from];
}

/** The git arguments that merge a base, or a commit that stands in for it. */
export function mergeOf({ name }: Base, commit = `origin/${name}`): string[] {
  return ["merge", "--no-edit", commit];
}

/** Says that polako made every commit from `from` to `head` itself, so that it may rebase them. */
export function ownMarker(from: string, head: string): string {
  return marker("own", { from, head });
}

/** Where a pull request's commits start, if nobody but polako has ever pushed to it. */
export function ownStartOf({ author, body = "", head }: Pull, viewer: string): string | undefined {
  const fields = readMarker({ author, body }, "own", viewer);
  return fields?.head === head && FROM.test(fields.from ?? "") ? fields.from : undefined;
}
