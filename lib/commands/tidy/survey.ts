import { join } from "node:path";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { entriesOf } from "../../base/system/look.ts";
import { branchOf, issueOf } from "../../core/backlog/policy.ts";
import { issueOfWorkspace } from "../../core/place.ts";
import { WHY_KEPT } from "../../core/wording/kept.ts";
import type { Access, Project } from "../shift/project.ts";
import { gitOf } from "../shift/wiring.ts";
import { BRANCHES, type Decision, judgeBranch, judgeRef, judgeWorkspace, OUR_REFS, type Ref } from "./judge.ts";

interface Found {
  kind: "workspace" | "ref" | "branch";
  name: string;
  issue?: number;
}

export type Item = Found & Decision;

type Candidate = Found & { judge(): Promise<Decision> };

/**
 * Judges every workspace, every ref of polako's and every issue branch in the checkout. It changes none of them. `claims`
 * keeps visits out of the workspaces that it has judged.
 */
export async function survey(
  project: Project,
  { isShiftRunning, claims }: { isShiftRunning: boolean; claims: DisposableStack },
): Promise<Item[]> {
  const { checkout, settings, state, snapshot, observer } = project;
  const names = workspaceNames(state);
  const refs = await readRefs(checkout);
  const all = [
    ...workspaces(project, names, refs, claims),
    ...looseRefs(project, names, refs),
    ...branches(project, refs),
  ];
  if (!snapshot.hasAllPulls) await observer.complete(snapshot, settings, all.flatMap(({ issue }) => issue ?? []), []);

  const items: Item[] = [];
  for (const { judge, ...found } of all) {
    const mayBeInUse = isShiftRunning && found.kind !== "branch";
    items.push({ ...found, ...(mayBeInUse ? { why: "a shift is running" } : await judge()) });
  }
  return items;
}

/** A kill may have left only one of a workspace's two folders. */
function workspaceNames(state: string): string[] {
  const names = ["workspaces", "aside"].flatMap((folder) => entriesOf(join(state, folder)).map(({ name }) => name));
  return [...new Set(names)].sort(new Intl.Collator("en", { numeric: true }).compare);
}

async function readRefs(checkout: Checkout): Promise<Ref[]> {
  const format = "--format=%(refname)%00%(objectname)%00%(worktreepath)";
  const listing = await checkout.git(["for-each-ref", "--sort=version:refname", format, BRANCHES, OUR_REFS]);
  return listing.split("\n").map((line) => {
    const [name = "", commit = "", workTree = ""] = line.split("\0");
    return { name, commit, workTree };
  });
}

function workspaces(project: Project, names: string[], refs: Ref[], claims: DisposableStack): Candidate[] {
  const git = gitOf(project);
  const refNamed = new Map(refs.map((ref) => [ref.name, ref]));
  return names.map((name) => {
    const issue = issueOfWorkspace(name);
    const workspace = git.workspace(name, issue ? branchOf(issue, project.settings) : name);
    const ref = refNamed.get(`${OUR_REFS}${name}`);
    const judge = async (): Promise<Decision> =>
      issue && !claims.use(git.claim(name))
        ? { why: WHY_KEPT.visited }
        : await judgeWorkspace(project, workspace, issue, ref);
    return { kind: "workspace", name, issue, judge };
  });
}

/** polako's refs that have no workspace: `issue-N`, or `kept/issue-N-SHA` for a commit that was set aside. */
function looseRefs(project: Access<"snapshot" | "settings">, names: string[], refs: Ref[]): Candidate[] {
  return refs.filter(({ name }) => name.startsWith(OUR_REFS)).flatMap((ref): Candidate[] => {
    const name = ref.name.slice(OUR_REFS.length);
    if (names.includes(name)) return [];
    const issue = issueOfWorkspace(name.replace(/^kept\/(.*)-\w+$/, "$1"));
    return [{ kind: "ref", name: ref.name, issue, judge: () => judgeRef(project, ref, issue) }];
  });
}

function branches(project: Access<"snapshot" | "settings">, refs: Ref[]): Candidate[] {
  return refs.filter(({ name }) => name.startsWith(BRANCHES)).flatMap((ref): Candidate[] => {
    const name = ref.name.slice(BRANCHES.length);
    const issue = issueOf(name, project.settings);
    if (!issue || name === project.origin.defaultBranch) return [];
    return [{ kind: "branch", name, issue, judge: () => judgeBranch(project, ref, issue) }];
  });
}
