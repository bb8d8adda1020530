import { numbers } from "../../base/text/words.ts";
import { cyclesOf, type Graph, inOrder } from "../backlog/graph.ts";
import { issueOf, type Policy } from "../backlog/policy.ts";
import { byPriority } from "../backlog/priority.ts";
import { localNumbers, nameOf } from "../backlog/references.ts";
import type { Blocker, Snapshot } from "../backlog/snapshot.ts";
import { isInMilestone, standing } from "../backlog/standing.ts";
import { type Admission, admit, isAbsorbed, isLabelled, type Request, whyOut } from "./admission.ts";

/** An issue's place in a batch. */
export interface Item {
  number: number;
  /** `frozen` would be planned, but for its blockers. */
  state: Admission["state"] | "frozen";
  why?: string;
  /** The issues whose branches it starts from, deepest first. Its pull request targets the first. */
  parents: number[];
  /** 1 for an issue that waits for no other planned one. */
  wave: number;
  /** The length of the longest chain that starts with it. */
  chain: number;
  /** 0 for the batch's highest priority. */
  rank: number;
}

/** Items in dependency order. */
export type Plan = Map<number, Item>;

/** What blockers give a dependant to start from. */
interface Support {
  /** The issues whose branches hold their work. None once it is on the base. */
  parents: number[];
  /** Why one of them gives nothing, which freezes the dependant. */
  obstacle?: string;
}

/** A plan in the making. Blockers come first, so all that an issue depends on is in it by the issue's turn. */
interface Planning {
  snapshot: Snapshot;
  request: Request;
  plan: Plan;
  /** An absorbed issue has no branch, so it hands its own support on to its dependants. */
  handedOn: Map<number, Support>;
  /** The height of each item's stack, itself included. */
  depths: Map<number, number>;
}

const UNNARROWED = { label: undefined, named: undefined, milestone: undefined, skip: [] };

/** The issues named; or else those with the label, and those that an earlier batch left in review. */
export function select(snapshot: Snapshot, policy: Policy, named: readonly number[]): number[] {
  if (named.length > 0) return ascending([...new Set(named)]);
  return [...snapshot.issues.values()]
    .filter((issue) => isInMilestone(issue, policy) && (!policy.label || isLabelled(issue, snapshot, policy)))
    .map(({ number }) => number);
}

/** What a batch will do. `-n` prints this, and the run starts what this says can start. */
export function planBatch(snapshot: Snapshot, request: Request): Plan {
  const members = new Set(request.numbers);
  const graph = blockerGraph(snapshot, request);
  const cycles = new Map(cyclesOf(graph).flatMap((cycle) => cycle.map((number) => [number, cycle])));
  const planning: Planning = { snapshot, request, plan: new Map(), handedOn: new Map(), depths: new Map() };
  for (const number of inOrder(graph)) {
    const support = supportFor(number, planning);
    const item = members.has(number) ? addItem(number, support, cycles.get(number), planning) : undefined;
    if (!item || item.state === "absorbed") planning.handedOn.set(number, support);
  }
  measureChains(planning.plan);
  rank(planning.plan, byPriority(snapshot, request.policy.priority));
  return planning.plan;
}

/** The batch's issues with their blockers, and the absorbed issues outside it through which they wait for others. */
function blockerGraph(snapshot: Snapshot, { numbers, policy }: Request): Graph<number> {
  const graph = new Map<number, number[]>();
  const nodes = new Set(numbers);
  // The loop also visits what it adds.
  for (const number of nodes) {
    const blockers = localNumbers(snapshot.issues.get(number)?.blockers ?? []);
    graph.set(number, blockers);
    for (const blocker of blockers) {
      const issue = snapshot.issues.get(blocker);
      if (issue && isAbsorbed(issue, snapshot, policy)) nodes.add(blocker);
    }
  }
  return graph;
}

function addItem(number: number, support: Support, cycle: number[] | undefined, planning: Planning): Item {
  const { snapshot, request, plan, depths } = planning;
  const admission = admit(number, snapshot, request);
  const obstacle = cycle ? `${numbers(cycle.slice(0, 10))} block each other in a cycle` : support.obstacle;
  const isFrozen = admission.state === "planned" && obstacle !== undefined;

  const depthOf = (parent: number): number => depths.get(parent) ?? 0;
  const parents = support.parents.toSorted((a, b) => depthOf(b) - depthOf(a) || a - b);
  const unbuilt = parents.flatMap((parent) => plan.get(parent) ?? []).filter(isPlanned);
  const item: Item = {
    number,
    ...(isFrozen ? { state: "frozen", why: obstacle } : admission),
    parents,
    wave: 1 + Math.max(0, ...unbuilt.map(({ wave }) => wave)),
    chain: 1,
    rank: 0,
  };
  plan.set(number, item);
  depths.set(number, 1 + Math.max(0, ...parents.map(depthOf)));
  return item;
}

/** What all of an issue's blockers give it together. */
function supportFor(number: number, planning: Planning): Support {
  const blockers = planning.snapshot.issues.get(number)?.blockers ?? [];
  const supports = blockers.map((blocker) => supportFrom(blocker, planning));
  return {
    parents: [...new Set(supports.flatMap(({ parents }) => parents))],
    obstacle: supports.find(({ obstacle }) => obstacle)?.obstacle,
  };
}

function supportFrom(blocker: Blocker, { snapshot, request, plan, handedOn }: Planning): Support {
  const { number } = blocker;
  const onBase: Support = { parents: [] };
  const onBranchOf = (issue: number): Support => ({ parents: [issue] });
  const none = (why: string): Support => ({ parents: [], obstacle: `it waits for ${nameOf(blocker)}${why}` });

  const issue = blocker.repo ? undefined : snapshot.issues.get(number);
  const item = blocker.repo ? undefined : plan.get(number);
  if (item?.state === "done") return onBase;
  if (!issue) return blocker.open === false ? onBase : none(", which is outside the batch");
  if (item?.state === "planned" || item?.state === "open") return onBranchOf(number);
  if (handedOn.has(number)) return handedOn.get(number)!;

  // This batch does not work it, but it may have a pull request to stand on all the same.
  const place = standing(issue, snapshot, { ...request.policy, ...UNNARROWED });
  if (place.kind === "merged") return onBase;
  if (place.kind === "carried" && place.by.state === "open") {
    return onBranchOf(issueOf(place.by.branch, request.policy)!);
  }
  if (place.kind === "in_review" && !request.known?.has(number)) return onBranchOf(number);
  if (item?.state === "frozen") return none(", which is frozen");
  return none(`: ${item?.why ?? whyOut(place) ?? "it is outside the batch and has no pull request"}`);
}

/** Dependants first, each planned issue lengthens the chains of those that it starts from. */
function measureChains(plan: Plan): void {
  for (const item of plannedIn(plan).reverse()) {
    for (const parent of item.parents.flatMap((number) => plan.get(number) ?? [])) {
      parent.chain = Math.max(parent.chain, item.chain + 1);
    }
  }
}

function rank(plan: Plan, order: (a: number, b: number) => number): void {
  const items = [...plan.values()].sort((a, b) => order(a.number, b.number));
  for (const [index, item] of items.entries()) {
    const last = items[index - 1];
    if (last) item.rank = last.rank + Math.sign(order(item.number, last.number));
  }
}

/** The planned issues whose blockers all have their pull request, by priority and then the longest chain first. */
export function startable(plan: Plan): Item[] {
  return plannedIn(plan).filter(({ wave }) => wave === 1).sort((a, b) =>
    a.rank - b.rank || b.chain - a.chain || a.number - b.number
  );
}

/** Whether an issue that is built gives up its slot before its push: not if its own dependant has the better claim to it. */
export function maySpareSlot(plan: Plan, { chain }: Item, running: ReadonlyMap<number, unknown>): boolean {
  const next = startable(plan).find(({ number }) => !running.has(number));
  return next !== undefined && next.chain >= chain;
}

export function wavesOf(plan: Plan): number[][] {
  const waves = Object.values(Object.groupBy(plannedIn(plan), ({ wave }) => wave));
  return waves.map((items) => ascending(items!.map(({ number }) => number)));
}

/** The groups of planned issues that share no blocker link, so that each can run on a machine of its own. */
export function chainsOf(plan: Plan): number[][] {
  // With every link going both ways, and each issue linked to itself, the groups are the graph's cycles.
  const links = new Map(plannedIn(plan).map(({ number }) => [number, [number]]));
  for (const { number, parents } of plannedIn(plan)) {
    for (const parent of parents.filter((other) => links.has(other))) {
      links.get(number)!.push(parent);
      links.get(parent)!.push(number);
    }
  }
  return cyclesOf(links).map(ascending).sort(([a], [b]) => a! - b!);
}

function plannedIn(plan: Plan): Item[] {
  return [...plan.values()].filter(isPlanned);
}

function isPlanned({ state }: Item): boolean {
  return state === "planned";
}

function ascending(list: readonly number[]): number[] {
  return list.toSorted((a, b) => a - b);
}
