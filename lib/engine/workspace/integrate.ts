import { join } from "node:path";
import type { Pull } from "../../core/backlog/snapshot.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { type Clash, clashesIn, smallestRed } from "../../core/batch/clashes.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import { pullMergeMessage } from "../../core/wording/commits.ts";
import type { Git } from "../ports/git.ts";
import { type CloneTools, failureOf, withPreparedClone } from "./fresh_clone.ts";
import { type Merge, mergeAll } from "./merge.ts";

/** A batch's branch, in dependency order. */
export interface PullBranch {
  issue: number;
  pull: Pull;
  /** The commit that its own work starts from, if not the base. */
  from?: string;
  parents: number[];
}

export interface Integration {
  /** The issues whose branches merge, in the order to merge them. */
  order: number[];
  /** Those of them that are stacked on branches outside that order, such as drafts. */
  waiting: { issue: number; on: number[] }[];
  conflicts: { issue: number; with: number[]; files: string[] }[];
  clashes: Clash[];
  /** Lines of the merged docs that cite this batch's issues, and may speak of them as still to come. */
  citations: string[];
  gate?: string;
  result: "green" | "red" | "red base" | "no gate";
  /** The smallest set of branches that is red together. */
  culprits: number[];
  failure?: string;
}

const MAX_CITATIONS = 50;
const MAX_CITATION_LENGTH = 199;
const DOCS = ["*.md", "*.mdx", "*.rst", "*.adoc", ":(exclude,icase)*changelog*"];

export function mergesOf(branches: readonly PullBranch[]): Merge[] {
  const heads = new Map(branches.map(({ issue, pull }) => [issue, pull.head]));
  return branches.map(({ pull, parents }) => ({
    commit: pull.head,
    message: pullMergeMessage(pull),
    needs: parents.flatMap((parent) => heads.get(parent) ?? []),
  }));
}

/** Workspaces share the caches that lie outside them. These switches keep the usual ones from replaying a result. */
function uncached(temp: string): Record<string, string> {
  return {
    GOCACHE: join(temp, "go-build"),
    TURBO_FORCE: "true",
    NX_SKIP_NX_CACHE: "true",
    CCACHE_DISABLE: "1",
    SCCACHE_RECACHE: "1",
  };
}

/** Setup and a gate on a commit, in a fresh workspace and past the build caches. */
export function gateCommit(
  tools: CloneTools,
  base: Base,
  commit: string,
  gate: string | undefined,
): Promise<CommandResult | undefined> {
  return withPreparedClone(tools, { name: "_integration", commit, base }, (context) => {
    const env = uncached(tools.sandbox.tempOf(context.workspace.place).inside);
    return failureOf(tools, { ...context, env }, "gate", gate);
  });
}

/** Merges the branches in a throwaway workspace and gates them together. Nothing is pushed. */
export async function integrate(tools: CloneTools, base: Base, branches: readonly PullBranch[]): Promise<Integration> {
  const { git } = tools;
  const [{ head, merged, conflicts }, added] = await Promise.all([
    mergeAll(tools.git, "_integration", base, mergesOf(branches)),
    pathsOf(git, base, branches, "A"),
  ]);
  const included = branches.filter(({ pull }) => merged.includes(pull.head));
  const order = included.map(({ issue }) => issue);
  return {
    order,
    waiting: included
      .map(({ issue, parents }) => ({ issue, on: parents.filter((parent) => !order.includes(parent)) }))
      .filter(({ on }) => on.length > 0),
    conflicts: await explainConflicts(git, base, branches, included, conflicts),
    clashes: clashesIn(added),
    citations: await citationsIn(git, head, branches),
    ...await gateTogether(tools, base, head, included),
  };
}

/** By issue, the paths that its own commits change. `filter` is git's `--diff-filter`. */
async function pathsOf(
  git: Git,
  base: Base,
  branches: readonly PullBranch[],
  filter?: string,
): Promise<Map<number, string[]>> {
  const paths = new Map<number, string[]>();
  for (const { issue, pull, from = base.commit } of branches) {
    paths.set(issue, await git.changedPaths(from, pull.head, filter));
  }
  return paths;
}

/** Each branch that conflicted, with the included ones that change the same files. `conflicts` are by head. */
async function explainConflicts(
  git: Git,
  base: Base,
  branches: readonly PullBranch[],
  included: readonly PullBranch[],
  conflicts: ReadonlyMap<string, string[]>,
): Promise<Integration["conflicts"]> {
  if (conflicts.size === 0) return [];
  const changed = [...await pathsOf(git, base, included)];
  return branches.flatMap(({ issue, pull }) => {
    const files = conflicts.get(pull.head);
    if (!files) return [];
    const others = changed.filter(([, paths]) => paths.some((path) => files.includes(path)));
    return { issue, files, with: others.map(([other]) => other) };
  });
}

/** Each as `path:line:text`. */
async function citationsIn(git: Git, head: string, branches: readonly PullBranch[]): Promise<string[]> {
  const pattern = `#(${branches.map(({ issue }) => issue).join("|")})([^0-9A-Za-z]|$)`;
  return (await git.grep(head, pattern, DOCS)).slice(0, MAX_CITATIONS).map((line) =>
    line.slice(0, MAX_CITATION_LENGTH)
  );
}

/** Gates the merge of the branches. If it is red, finds out whether the base is to blame, or which of them are. */
async function gateTogether(
  tools: CloneTools,
  base: Base,
  head: string,
  branches: readonly PullBranch[],
): Promise<Pick<Integration, "gate" | "result" | "culprits" | "failure">> {
  const gate = tools.settings.integrationVerify || tools.commands.verify;
  if (!gate) return { gate, result: "no gate", culprits: [] };
  const failed = await gateCommit(tools, base, head, gate);
  if (!failed) return { gate, result: "green", culprits: [] };
  const failure = `${failed.command} ${failed.how}`;
  if (await gateCommit(tools, base, base.commit, gate)) return { gate, result: "red base", culprits: [], failure };
  const culprits = await smallestRed(branches, async (some) => {
    const merge = await mergeAll(tools.git, "_integration", base, mergesOf(some));
    return await gateCommit(tools, base, merge.head, gate) !== undefined;
  });
  return { gate, result: "red", culprits: culprits.map(({ issue }) => issue), failure };
}
