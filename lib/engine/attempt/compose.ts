import { branchOf } from "../../core/backlog/policy.ts";
import type { Parent } from "../../core/backlog/stack.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { fetchLargeFiles } from "../../adapters/git/lfs.ts";
import { restamp } from "../../adapters/git/restamp.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { withFreshWorkspace } from "./prepare.ts";
import type { Footing } from "./work.ts";

/** An issue has no footing if its blockers' branches conflict in these files. */
export type Composed = ({ kind: "firm" } & Footing) | { kind: "tangled"; files: string[] };

/**
 * With no parents, the base. Otherwise the blocker's branch that contains the others, chosen by ancestry, with the
 * rest merged in; and with `withBase`, the base too. The checkout must have all the commits.
 */
export async function compose(
  shift: Shift,
  issue: number,
  base: Base,
  parents: readonly Parent[],
  { withBase }: { withBase: boolean },
): Promise<Composed> {
  const outer = await outermost(shift.checkout, parents);
  const [first, ...rest] = outer;
  if (!first) return { kind: "firm", base };
  const commits = rest.map(({ commit }) => commit);
  if (withBase && !await shift.checkout.contains(first.commit, base.commit)) commits.push(base.commit);

  const target = { name: branchOf(first.issue, shift.policy), commit: first.commit };
  const merges = commits.map((commit) => ({ commit, message: `Merge what #${issue} builds on` }));
  const { head, conflicts } = await mergeAll(shift, `_stack-${issue}`, target, merges);
  if (conflicts.size > 0) return { kind: "tangled", files: [...new Set([...conflicts.values()].flat())] };
  return { kind: "firm", base: { ...target, commit: head }, stack: { parents: outer, from: head } };
}

/** The parents that no other contains. */
async function outermost(checkout: Checkout, parents: readonly Parent[]): Promise<Parent[]> {
  const outer: Parent[] = [];
  for (const parent of parents) {
    const others = parents.filter((other) => other.commit !== parent.commit);
    const isInside = await Promise.all(others.map((other) => checkout.contains(other.commit, parent.commit)));
    if (!isInside.includes(true)) outer.push(parent);
  }
  return outer;
}

export interface Merge {
  commit: string;
  message: string;
  /** It is left out if one of these was. */
  needs?: string[];
}

/** Merges commits one by one in a throwaway workspace, leaving out those that conflict. The result lies in the checkout. */
export async function mergeAll(
  shift: Shift,
  name: string,
  start: Base,
  merges: readonly Merge[],
): Promise<{ head: string; merged: string[]; conflicts: Map<string, string[]> }> {
  const merged: string[] = [];
  const conflicts = new Map<string, string[]>();
  if (merges.length === 0) return { head: start.commit, merged, conflicts };
  return await withFreshWorkspace(shift, { name, commit: start.commit, base: start }, async (workspace) => {
    for (const { commit, message, needs = [] } of merges) {
      if (!needs.every((needed) => merged.includes(needed))) continue;
      await fetchLargeFiles(shift.origin, commit);
      const files = await workspace.combine(["merge", "-q", "--no-ff", "-m", message, commit]);
      if (files) conflicts.set(commit, files);
      else merged.push(commit);
    }
    const { head } = await workspace.collect(start.commit, "Merge");
    const range = { head, published: [start.commit, ...merged] };
    return { head: await restamp(shift.checkout, range, shift.identity, (message) => message), merged, conflicts };
  });
}
