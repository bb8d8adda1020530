import { branchOf } from "../../core/backlog/policy.ts";
import { BranchGone, type Git } from "../ports/git.ts";
import type { Tools } from "../tools.ts";
import type { Work } from "./work.ts";

/**
 * Whether a commit holds any that origin had in one of the `seen` tips, and has in none of its `current` ones. A person
 * may have removed a secret with them, so they are never published again.
 */
export async function holdsRemoved(
  git: Git,
  head: string,
  seen: readonly (string | undefined)[],
  current: readonly (string | undefined)[],
): Promise<boolean> {
  const tips = current.filter((tip) => tip !== undefined);
  for (const old of new Set(seen)) {
    const shared = old && !tips.includes(old) && await git.mergeBase(head, old);
    if (shared && !(await Promise.all(tips.map((tip) => git.contains(tip, shared)))).includes(true)) return true;
  }
  return false;
}

/** Whether what the work was built on has been rewritten or deleted since. `onOrigin` are its own branch's commits on origin. */
export async function isOutdated(
  { git, settings }: Tools<"git" | "settings">,
  { head, base, stack, builtOn }: Work,
  onOrigin: readonly string[],
): Promise<boolean> {
  const under = stack?.parents.map(({ issue, commit }) => ({ name: branchOf(issue, settings), commit })) ?? [base];
  const tips = await git.fetch(under.map(({ name }) => name)).catch((error) => {
    if (!(error instanceof BranchGone)) throw error;
    return [];
  });
  return await holdsRemoved(git, head, [...under.map(({ commit }) => commit), builtOn], [...tips, ...onOrigin]);
}
