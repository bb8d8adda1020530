import { join } from "node:path";
import { type BaseResult, failureOf, inThrowaway } from "../../engine/attempt/base.ts";
import { type Merge, mergeAll } from "../../engine/attempt/compose.ts";
import type { Pull } from "../../core/backlog/snapshot.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import type { Shift } from "../shift/shift.ts";
import { type Clash, clashesIn, smallestRed } from "../../core/batch/clashes.ts";

/** A batch's branch, in dependency order. */
export interface Branch {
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

export function mergesOf(branches: readonly Branch[]): Merge[] {
  const heads = new Map(branches.map(({ issue, pull }) => [issue, pull.head]));
  return branches.map(({ pull, parents }) => ({
    commit: pull.head,
    message: `Merge pull request #${pull.number} from ${pull.branch}`,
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
export function gateCommit(shift: Shift, base: Base, commit: string, gate: string | undefined): Promise<BaseResult> {
  return inThrowaway(
    shift,
    "_integration",
    { commit, base, setup: shift.commands.setup },
    (site) =>
      failureOf(shift, { ...site, env: uncached(shift.sandbox.tempOf(site.workspace.place).inside) }, "gate", gate),
  );
}

/** Merges the branches in a throwaway workspace and gates them together. Nothing is pushed. */
export async function integrate(shift: Shift, base: Base, branches: readonly Branch[]): Promise<Integration> {
  const { checkout } = shift;
  const [{ head, merged, conflicts }, added] = await Promise.all([
    mergeAll(shift, "_integration", base, mergesOf(branches)),
    pathsOf(checkout, base, branches, "A"),
  ]);
  const included = branches.filter(({ pull }) => merged.includes(pull.head));
  const order = included.map(({ issue }) => issue);
  return {
    order,
    waiting: included
      .map(({ issue, parents }) => ({ issue, on: parents.filter((parent) => !order.includes(parent)) }))
      .filter(({ on }) => on.length > 0),
    conflicts: await explainConflicts(checkout, base, branches, included, conflicts),
    clashes: clashesIn(added),
    citations: await citationsIn(checkout, head, branches),
    ...await gateTogether(shift, base, head, included),
  };
}

/** By issue, the paths that its own commits change. `filter` is git's `--diff-filter`. */
async function pathsOf(
  checkout: Checkout,
  base: Base,
  branches: readonly Branch[],
  filter?: string,
): Promise<Map<number, string[]>> {
  const paths = new Map<number, string[]>();
  for (const { issue, pull, from = base.commit } of branches) {
    paths.set(issue, await checkout.changedPaths(from, pull.head, filter));
  }
  return paths;
}

/** Each branch that conflicted, with the included ones that change the same files. `conflicts` are by head. */
async function explainConflicts(
  checkout: Checkout,
  base: Base,
  branches: readonly Branch[],
  included: readonly Branch[],
  conflicts: ReadonlyMap<string, string[]>,
): Promise<Integration["conflicts"]> {
  if (conflicts.size === 0) return [];
  const changed = [...await pathsOf(checkout, base, included)];
  return branches.flatMap(({ issue, pull }) => {
    const files = conflicts.get(pull.head);
    if (!files) return [];
    const others = changed.filter(([, paths]) => paths.some((path) => files.includes(path)));
    return { issue, files, with: others.map(([other]) => other) };
  });
}

/** Each as `path:line:text`. */
async function citationsIn(checkout: Checkout, head: string, branches: readonly Branch[]): Promise<string[]> {
  const pattern = `#(${branches.map(({ issue }) => issue).join("|")})([^0-9A-Za-z]|$)`;
  const { stdout } = await checkout.tryGit(["grep", "-n", "-I", "-E", pattern, head, "--", ...DOCS]);
  const lines = stdout.split("\n").filter(Boolean).slice(0, MAX_CITATIONS);
  return lines.map((line) => line.slice(`${head}:`.length).slice(0, MAX_CITATION_LENGTH));
}

/** Gates the merge of the branches. If it is red, finds out whether the base is to blame, or which of them are. */
async function gateTogether(
  shift: Shift,
  base: Base,
  head: string,
  branches: readonly Branch[],
): Promise<Pick<Integration, "gate" | "result" | "culprits" | "failure">> {
  const gate = shift.settings.integrationVerify || shift.commands.verify;
  if (!gate) return { gate, result: "no gate", culprits: [] };
  const failed = await gateCommit(shift, base, head, gate);
  if (!failed) return { gate, result: "green", culprits: [] };
  const failure = `${failed.command} ${failed.how}`;
  if (await gateCommit(shift, base, base.commit, gate)) return { gate, result: "red base", culprits: [], failure };
  const culprits = await smallestRed(branches, async (some) => {
    const merge = await mergeAll(shift, "_integration", base, mergesOf(some));
    return await gateCommit(shift, base, merge.head, gate) !== undefined;
  });
  return { gate, result: "red", culprits: culprits.map(({ issue }) => issue), failure };
}
