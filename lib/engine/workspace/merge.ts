import { branchOf } from "../../core/backlog/policy.ts";
import type { Base, Parent, Target } from "../../core/backlog/stack.ts";
import { rescueMessage, stackMergeMessage } from "../../core/wording/commits.ts";
import type { Git } from "../ports/git.ts";
import type { Tools } from "../tools.ts";
import { withFreshClone } from "./fresh_clone.ts";

/** An issue has nothing to start from if its blockers' branches conflict in these files. */
export type Composed = ({ kind: "target" } & Target) | { kind: "tangled"; files: string[] };

/**
 * With no parents, the base. Otherwise the blocker's branch that contains the others, chosen by ancestry, with the
 * rest merged in; and with `withBase`, the base too. The checkout must have all the commits.
 */
export async function compose(
  { git, settings }: Tools<"git" | "settings">,
  issue: number,
  base: Base,
  parents: readonly Parent[],
  { withBase }: { withBase: boolean },
): Promise<Composed> {
  const outer = await outermost(git, parents);
  const [first, ...rest] = outer;
  if (!first) return { kind: "target", base };
  const commits = rest.map(({ commit }) => commit);
  if (withBase && !await git.contains(first.commit, base.commit)) commits.push(base.commit);

  const target = { name: branchOf(first.issue, settings), commit: first.commit };
  const merges = commits.map((commit) => ({ commit, message: stackMergeMessage(issue) }));
  const { head, conflicts } = await mergeAll(git, `_stack-${issue}`, target, merges);
  if (conflicts.size > 0) return { kind: "tangled", files: [...new Set([...conflicts.values()].flat())] };
  return { kind: "target", base: { ...target, commit: head }, stack: { parents: outer, from: head } };
}

/** The parents that no other contains. */
async function outermost(git: Git, parents: readonly Parent[]): Promise<Parent[]> {
  const outer: Parent[] = [];
  for (const parent of parents) {
    const others = parents.filter((other) => other.commit !== parent.commit);
    const isInside = await Promise.all(others.map((other) => git.contains(other.commit, parent.commit)));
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
  git: Git,
  name: string,
  start: Base,
  merges: readonly Merge[],
): Promise<{ head: string; merged: string[]; conflicts: Map<string, string[]> }> {
  const merged: string[] = [];
  const conflicts = new Map<string, string[]>();
  if (merges.length === 0) return { head: start.commit, merged, conflicts };
  return await withFreshClone(git, { name, commit: start.commit, base: start }, async (workspace) => {
    for (const { commit, message, needs = [] } of merges) {
      if (!needs.every((needed) => merged.includes(needed))) continue;
      const files = await workspace.combine(["merge", "-q", "--no-ff", "-m", message, commit], commit);
      if (files) conflicts.set(commit, files);
      else merged.push(commit);
    }
    const { head } = await workspace.collect(start.commit, rescueMessage());
    const range = { head, published: [start.commit, ...merged] };
    return { head: await git.restamp(range), merged, conflicts };
  });
}
