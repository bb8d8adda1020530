import { join } from "node:path";
import { tryLockFile } from "../../base/system/lock.ts";
import { entriesOf } from "../../base/system/look.ts";
import { claimOf } from "../../core/place.ts";
import type { Git } from "../../engine/ports/git.ts";
import { pushLargeFiles } from "./lfs.ts";
import { fastForward } from "./mirror.ts";
import { objectsOf } from "./objects.ts";
import { trackingRef } from "./origin.ts";
import { commitsIn, commitTree, restamp } from "./restamp.ts";
import { scanChange } from "./review.ts";
import { GitWorkspace, type WorkspaceSources } from "./workspace.ts";

/** The engine's view of a checkout, its origin and its workspaces. */
export function gitRepository(sources: WorkspaceSources): Git {
  const { checkout, origin, identity, state, seeded } = sources;
  return {
    root: checkout.root,
    defaultBranch: origin.defaultBranch,
    isEphemeral: Deno.env.get("GITHUB_ACTIONS") === "true",
    objects: objectsOf(checkout),
    commit: (name) => checkout.commit(name),
    contains: (descendant, ancestor) => checkout.contains(descendant, ancestor),
    mergeBase: (one, other) => checkout.mergeBase(one, other),
    commits: (range) => commitsIn(checkout, range),
    supersede: (commit, other, message) =>
      commitTree(checkout, `${commit}^{tree}`, [commit, other], `${message}\n`, identity),
    lastSeen: (branch) => checkout.commit(trackingRef(branch)),
    forkPoint: (branch, head) => checkout.mergeBase("--fork-point", trackingRef(branch), head),
    pushLargeFiles: (commit) => pushLargeFiles(origin, commit),
    changedPaths: (base, head, filter) => checkout.changedPaths(base, head, filter),
    grep: (commit, pattern, paths) => checkout.grep(commit, pattern, paths),
    scan: (change, secrets) => scanChange(checkout, change, secrets, seeded),
    restamp: (range, reword = (message) => message, dropped) => restamp(checkout, range, identity, reword, dropped),
    setRef: (name, commit) => checkout.setRef(name, commit),
    fastForward: (branch, commit) => fastForward(origin, branch, commit),
    fetch: (branches) => origin.fetch(branches),
    fetchWithHistory: (branches) => origin.fetchWithHistory(branches),
    fetchPulls: (numbers) => origin.fetchFrom("origin", numbers.map((number) => `refs/pull/${number}/head`)),
    originHas: (branch) => origin.has(branch),
    forget: (branch, tip) => origin.forget(branch, tip),
    push: (updates, signal) => origin.push(updates, { signal }),
    async tryPush(update) {
      const tree = `${update.commit}^{tree}`;
      if (checkout.isOn("commit.gpgsign")) await commitTree(checkout, tree, [], "Signing check", identity);
      return await origin.push([update], { dryRun: true });
    },
    workspace: (name, branch) => new GitWorkspace(sources, name, branch),
    workspaceNames: () => entriesOf(join(state, "workspaces")).map(({ name }) => name),
    claim: (name) => tryLockFile(claimOf(state, name)),
  };
}
