import { cyclesOf, type Graph, inOrder } from "../../core/backlog/graph.ts";
import { fatal, type Stop } from "../../base/stop.ts";
import { clip } from "../../base/text/words.ts";
import { foldedTitle, MAX, type Proposal } from "./proposals.ts";

/** Refuses a set that GitHub would take only in part, or that nobody could ever finish. */
export function checkProposals(proposals: readonly Proposal[]): void {
  // Each check relies on those before it having passed.
  for (const check of [ownProblems, cycles, tooDeep]) {
    const problems = check(proposals);
    if (problems.length > 0) throw invalid(problems);
  }
}

function ownProblems(proposals: readonly Proposal[]): string[] {
  const byId = new Map(proposals.map((proposal) => [proposal.id, proposal]));
  const byTitle = new Map(proposals.map((proposal) => [foldedTitle(proposal.title), proposal]));
  const children = Map.groupBy(proposals, ({ parent }) => parent);
  const blocking = Map.groupBy(proposals.flatMap(({ blockedBy }) => blockedBy), (id) => id);
  return proposals.flatMap((proposal) => {
    const { id, title, body, blockedBy } = proposal;
    const unknown = linksOf(proposal).find((other) => !byId.has(other));
    return [
      byId.get(id) !== proposal && "is the id of two proposals",
      !title && "has no title",
      byTitle.get(foldedTitle(title)) !== proposal && `has the same title as another: ${quoted(title)}`,
      title.length > MAX.title && `has a title of over ${MAX.title} characters`,
      body.length > MAX.body && `has a body of over ${MAX.body} characters`,
      unknown !== undefined && `names the unknown id ${quoted(unknown)}`,
      (children.get(id)?.length ?? 0) > MAX.children && `has over ${MAX.children} sub-issues: ${quoted(title)}`,
      Math.max(blockedBy.length, blocking.get(id)?.length ?? 0) > MAX.links && `has over ${MAX.links} blocking links`,
    ].flatMap((problem) => problem ? [`${quoted(id)} ${problem}.`] : []);
  });
}

function cycles(proposals: readonly Proposal[]): string[] {
  return cyclesOf(waits(proposals)).map((moments) => {
    const ids = new Set(moments.map((moment) => quoted(moment.slice(1))));
    return `A cycle of parent and blockedBy links runs through ${[...ids].slice(0, 10).join(", ")}.`;
  });
}

function tooDeep(proposals: readonly Proposal[]): string[] {
  const levels = new Map<string | undefined, number>();
  for (const { id, parent } of inFilingOrder(proposals)) {
    const level = (levels.get(parent) ?? 0) + 1;
    if (level > MAX.levels) return [`${quoted(id)} lies more than ${MAX.levels} levels deep.`];
    levels.set(id, level);
  }
  return [];
}

/** A proposal starts (`<`) after its epic starts and its blockers end (`>`), and an epic ends after its children. */
function waits(proposals: readonly Proposal[]): Graph<string> {
  const children = Map.groupBy(proposals, ({ parent }) => parent);
  return new Map(proposals.flatMap(({ id, parent, blockedBy }) => [
    [`<${id}`, [...(parent ? [`<${parent}`] : []), ...blockedBy.map((other) => `>${other}`)]],
    [`>${id}`, [`<${id}`, ...(children.get(id) ?? []).map((child) => `>${child.id}`)]],
  ]));
}

/** Epics before their children and blockers before what they block, so that issue numbers follow the work. */
export function inFilingOrder(proposals: readonly Proposal[]): Proposal[] {
  const byId = new Map(proposals.map((proposal) => [proposal.id, proposal]));
  const graph = new Map(proposals.map((proposal) => [proposal.id, linksOf(proposal)]));
  return inOrder(graph).map((id) => byId.get(id)!);
}

function linksOf({ parent, blockedBy }: Proposal): string[] {
  return parent ? [parent, ...blockedBy] : blockedBy;
}

export function quoted(text: string): string {
  return JSON.stringify(clip(text, 60));
}

export function invalid(problems: readonly string[]): Stop {
  const more = problems.length > 10 ? [`And ${problems.length - 10} more.`] : [];
  const list = [...problems.slice(0, 10), ...more].map((problem) => `  ${problem}`);
  return fatal(["The proposals are not valid, so nothing was filed.", ...list, "Fix them and file again."].join("\n"));
}
