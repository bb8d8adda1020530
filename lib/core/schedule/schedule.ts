import { count, numbers } from "../../base/text/words.ts";
import { openPulls, type Policy } from "../backlog/policy.ts";
import { type Queue, queueOf, withStanding } from "../backlog/queue.ts";
import type { Snapshot } from "../backlog/snapshot.ts";
import { standing } from "../backlog/standing.ts";
import { inFlight, isChore, settle, type Step, type Waiting } from "../backlog/steps.ts";
import { isLabelled, policyFor, type Request } from "../batch/admission.ts";
import { type Plan, planBatch, select, startable } from "../batch/plan.ts";
import { costLimitReached } from "../wording/stops.ts";
import { NO_PROGRESS, type Progress } from "./progress.ts";

/** Without `batch`, a shift has one slot, stacks nothing and waits for people. */
export interface ShiftPolicy extends Policy {
  once?: boolean;
  maxOpen?: number;
  trustIssueText?: boolean;
  batch?: Batch;
}

/** A set of issues, worked in several slots, each on its blockers' branches. It waits for checks alone. */
export interface Batch extends Omit<Request, "policy" | "known"> {
  slots: number;
  /** It takes up the issues that are labelled while it runs. */
  isOpenEnded?: boolean;
}

export interface Schedule {
  /** The steps to start now, the most urgent first. */
  start: Step[];
  /** What to do besides. */
  otherwise: Wait | Done;
  queue: Queue;
  /** All that need no step, also those that a batch does not wait for. */
  pulls: Waiting[];
  /** For a batch, each issue's place in it. */
  plan?: Plan;
}

export interface Wait {
  kind: "wait";
  reason: string;
  pulls: Waiting[];
  /** For how long GitHub has failed to show the last step, if that is what is awaited. */
  lag?: number;
  /** The issues that would be worked if nobody were in their workspace, if that is what is awaited. */
  visited?: number[];
}

export interface Done {
  kind: "done";
  reason: string;
  /** What `--notify` hears of it. */
  event?: "cleared" | "stuck" | "stopped";
}

export type Action = Step | Wait | Done;

/** What a shift does next, and why. `status` and every dry run print the very same. */
export function schedule(snapshot: Snapshot, given: ShiftPolicy, progress = NO_PROGRESS): Schedule {
  const policy = { ...given, skip: [...given.skip, ...progress.unmarked] };
  const plan = policy.batch && planBatch(snapshot, { ...policy.batch, policy, known: progress.findings });
  const queue = plan ? batchQueue(plan, snapshot, policy, progress) : queueOf(snapshot, policy);
  const flight = inFlight(snapshot, policy, queue).filter((item) =>
    !plan || plan.get(numberOf(item))?.state === "open"
  );
  const pulls = flight.filter((item) => item.kind === "leave");

  const attempts = plan ? unblocked(plan, snapshot) : flight.length === 0 ? nextInLine(queue, policy) : [];
  const allowed = withinMaxOpen(attempts, snapshot, policy, progress);
  const wanted = [
    ...[...queue].flatMap(([issue, place]) => settle(issue, place, snapshot, policy) ?? []),
    ...flight.filter((item) => item.kind !== "leave"),
    ...allowed,
  ];
  if (plan) {
    const { start, otherwise } = inParallel(wanted, pulls, plan, policy.batch!.slots, progress);
    const isFull = otherwise.kind === "done" && !otherwise.event && allowed.length < attempts.length;
    return { queue, pulls, plan, start, otherwise: isFull ? fullWith(openPulls(snapshot, policy).length) : otherwise };
  }
  return { queue, pulls, ...inTurn(wanted[0], idle(pulls, queue, progress), policy.once === true, progress) };
}

/** A batch of these issues, as it begins on this snapshot. */
export function batchOf(
  snapshot: Snapshot,
  policy: Policy & { ungated: boolean },
  numbers: readonly number[],
  slots: number,
): Batch {
  const labelled = [...snapshot.issues.values()].filter((issue) => isLabelled(issue, snapshot, policy));
  return { numbers, slots, ungated: policy.ungated, labelled: new Set(labelled.map(({ number }) => number)) };
}

/** An open-ended batch with the issues that a later snapshot shows as labelled. */
export function withNewlyLabelled(batch: Batch, snapshot: Snapshot, policy: Policy): Batch {
  if (!batch.isOpenEnded) return batch;
  const added = select(snapshot, policy, []).filter((number) => !batch.numbers.includes(number));
  const labelled = new Set([...batch.labelled ?? [], ...policy.label ? added : []]);
  return { ...batch, numbers: [...batch.numbers, ...added], labelled };
}

export function nextAction({ start, otherwise }: Schedule): Action {
  return start[0] ?? otherwise;
}

function numberOf(item: Step | Waiting): number {
  return item.kind === "leave" ? item.number : item.issue.number;
}

/** A batch leaves containers, and pull requests that lost their base, to drain. */
function batchQueue(plan: Plan, snapshot: Snapshot, policy: Policy, { findings }: Progress): Queue {
  const issues = [...plan.keys()].flatMap((number) => findings.has(number) ? [] : snapshot.issues.get(number) ?? []);
  const places = issues.map((issue) => [issue, standing(issue, snapshot, policyFor(issue, snapshot, policy))] as const);
  return new Map(places.filter(([, { kind }]) => kind !== "container" && kind !== "stranded"));
}

function unblocked(plan: Plan, { issues }: Snapshot): Step[] {
  return startable(plan).map(({ number }) => ({
    kind: "attempt",
    issue: issues.get(number)!,
    reason: "each of its blockers is merged or has its pull request",
  }));
}

/** The attempts that leave a batch within `--max-open`, counting the pull requests that are on their way. */
function withinMaxOpen(attempts: Step[], snapshot: Snapshot, policy: ShiftPolicy, { running }: Progress): Step[] {
  if (!policy.batch || !policy.maxOpen) return attempts;
  const open = new Set([...openPulls(snapshot, policy).map(({ number }) => number), ...running.keys()]);
  return attempts.filter(({ issue }) => !running.has(issue.number)).slice(0, Math.max(0, policy.maxOpen - open.size));
}

function fullWith(open: number): Done {
  return { kind: "done", reason: `it has ${count(open, "pull request")} open, and starts no more (--max-open)` };
}

function nextInLine(queue: Queue, { strictOrder, priority }: Policy): Step[] {
  const [issue] = withStanding(queue, "ready");
  const isHeldBack = strictOrder && withStanding(queue, "ready", "awaiting")[0] !== issue;
  const reason = priority?.length ? "it is the most urgent ready issue" : "it is the lowest ready issue";
  return issue && !isHeldBack ? [{ kind: "attempt", issue, reason }] : [];
}

/** What a drain with no step to take waits for, if anything. */
function idle(pulls: Waiting[], queue: Queue, { unmarked }: Progress): Wait | Done {
  const objected = pulls.find(({ objecting }) => objecting?.length);
  if (objected && pulls.length === 1) {
    return {
      kind: "wait",
      reason: `${objected.objecting!.join(", ")} to review #${objected.pull.number} again`,
      pulls,
    };
  }
  if (pulls.length > 0) {
    const merge = `the ${objected ? "review" : "merge"} of ${numbers(pulls.map(({ pull }) => pull.number))}`;
    return { kind: "wait", reason: pulls.length === 1 ? `${merge} (${pulls[0]!.why})` : merge, pulls };
  }
  const asked = withStanding(queue, "awaiting").map(({ number }) => number);
  if (asked.length > 0) return { kind: "wait", reason: `an answer on ${numbers(asked)}`, pulls };
  const left = unmarked.filter((number) => queue.keys().some((issue) => issue.number === number));
  if (left.length > 0) {
    return { kind: "done", reason: `nothing is ready but ${numbers(left)}, which it could not label`, event: "stuck" };
  }
  const taken = withStanding(queue, "taken");
  return withStanding(queue, "parked", "held", "blocked", "carried").length > 0
    ? { kind: "done", reason: "nothing is ready: what is left is parked, held or blocked", event: "stuck" }
    : {
      kind: "done",
      reason: taken.length > 0 ? "all that is left is someone else's work" : "the backlog is clear",
      event: "cleared",
    };
}

type Choice = Pick<Schedule, "start" | "otherwise">;

/** One step at a time, each decided on a snapshot that shows the one before it. */
function inTurn(step: Step | undefined, otherwise: Wait | Done, once: boolean, progress: Progress): Choice {
  const instead = (otherwise: Wait | Done): Choice => ({ start: [], otherwise });
  const busy = [...progress.running.keys(), ...progress.stale.keys()];
  if (busy.length > 0) return instead(workOn(busy));
  const lag = step && progress.ageOf(step);
  if (lag !== undefined) {
    return instead({ kind: "wait", reason: `GitHub to catch up on #${step!.issue.number}`, pulls: [], lag });
  }
  const wouldMoveOn = step ? step.kind === "attempt" : otherwise.kind === "wait" && otherwise.pulls.length === 0;
  if (once && progress.hasWorked && wouldMoveOn) {
    return instead({ kind: "done", reason: "one issue was worked (--once)" });
  }
  if (step && !isChore(step) && progress.spent) return instead(outOfMoney(progress.spent));
  if (step && !isChore(step) && progress.isVisited(step.issue.number)) return instead(endOfVisit([step.issue.number]));
  return step ? { start: [step], otherwise: workOn([step.issue.number]) } : instead(otherwise);
}

/** Every step that nothing stands in the way of. Chores take no slot. */
function inParallel(wanted: Step[], open: Waiting[], plan: Plan, slots: number, progress: Progress): Choice {
  const { running, stale, spent } = progress;
  const busy = new Set(running.keys());
  const isAtRest = (number: number): boolean => !busy.has(number) && !stale.has(number);
  let free = spent ? 0 : slots - [...running.values()].filter(({ holdsSlot }) => holdsSlot).length;
  const visited: number[] = [];
  const start = wanted.filter((step) => {
    const { number, parents } = plan.get(step.issue.number)!;
    // An attempt needs no new snapshot: the shift has noted its blockers' pull requests itself.
    const isFree = isChore(step)
      ? isAtRest(number)
      : free > 0 && [number, ...parents].every((issue) => step.kind === "attempt" ? !busy.has(issue) : isAtRest(issue));
    if (!isFree || progress.ageOf(step) !== undefined) return false;
    if (!isChore(step) && progress.isVisited(number)) {
      visited.push(number);
      return false;
    }
    if (!isChore(step)) free--;
    return busy.add(number);
  });

  const pulls = open.filter((waiting) => isAtRest(waiting.number) && progress.patienceFor(waiting) > 0);
  const awaited = [...busy, ...stale.keys()];
  const checks = `the checks of ${numbers(pulls.map(({ pull }) => pull.number))}`;
  if (awaited.length > 0) return { start, otherwise: { ...workOn(awaited), pulls } };
  if (pulls.length > 0) return { start, otherwise: { kind: "wait", reason: checks, pulls } };
  if (visited.length > 0) return { start, otherwise: endOfVisit(visited) };
  return { start, otherwise: spent ? outOfMoney(spent) : { kind: "done", reason: "nothing more can be started" } };
}

/** How a shift ends where it would wait, under `--no-wait`. */
export function wouldWait({ reason }: Wait): Done {
  return { kind: "done", reason: `it would wait for ${reason} (--no-wait)` };
}

function workOn(issues: number[]): Wait {
  return { kind: "wait", reason: `the work on ${numbers([...new Set(issues)])}`, pulls: [] };
}

function endOfVisit(visited: number[]): Wait {
  return {
    kind: "wait",
    reason: `the end of polako resume in the workspace of ${numbers(visited)}`,
    pulls: [],
    visited,
  };
}

function outOfMoney(limit: number): Done {
  return { kind: "done", reason: costLimitReached(limit), event: "stopped" };
}

/** `work on #3: it is the lowest ready issue`. */
export function describeAction(action: Action): string {
  if (action.kind === "wait") return `wait for ${action.reason}`;
  if (action.kind === "done") return `stop: ${action.reason}`;
  const what = {
    attempt: "work on",
    repair: "repair the pull request of",
    close: "close",
    finish: "close",
    park: "park",
    report_red_base: "report a shared failure on the pull request of",
  }[action.kind];
  return `${what} #${action.issue.number}: ${action.reason}`;
}
