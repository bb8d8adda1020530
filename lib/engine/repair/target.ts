import { branchOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { type Base, type Parent, type Restack, stackOf } from "../../core/backlog/stack.ts";
import type { Repair } from "../../core/backlog/steps.ts";
import type { Tools } from "../tools.ts";
import { baseName } from "../workspace/base.ts";
import { compose, type Composed } from "../workspace/merge.ts";

/** A branch is no longer where the snapshot has it, so the repair has to be decided again. */
const OVERTAKEN = { kind: "overtaken" } as const;

/** Fetches, and finds what a pull request's branch should stand on once it is repaired. */
export async function findTarget(
  tools: Tools<"git" | "settings">,
  snapshot: Snapshot,
  step: Repair,
): Promise<Composed | typeof OVERTAKEN> {
  const { issue, pull, trouble } = step;
  if (trouble.kind === "stack") {
    const { parents, into } = trouble.restack;
    const base = await fetchBase(tools, snapshot, step, await restackTarget(tools, trouble.restack), parents);
    return base ? await compose(tools, issue.number, base, parents, { withBase: into !== undefined }) : OVERTAKEN;
  }

  const base = await fetchBase(tools, snapshot, step, pull.base, []);
  if (!base) return OVERTAKEN;
  const stack = stackOf(pull, snapshot, tools.settings);
  if (!stack) return { kind: "target", base };
  if (trouble.kind !== "conflict") return { kind: "target", base: { name: base.name, commit: stack.from }, stack };
  // If the branch under it has moved, GitHub does not show that yet. A restack will replay only its own commits.
  return stack.parents[0]!.commit === base.commit ? { kind: "target", base, stack } : OVERTAKEN;
}

/** A dependant follows its blocker, whatever `--base` this shift has, unless that branch is gone. */
async function restackTarget(tools: Tools<"git" | "settings">, { into }: Restack): Promise<string> {
  const own = baseName(tools);
  if (!into || into === own) return own;
  return await tools.git.originHas(into) === false ? own : into;
}

/** Fetches a base along with the blockers' branches and the pull request's. Undefined if one of those has moved. */
async function fetchBase(
  { git, settings }: Tools<"git" | "settings">,
  snapshot: Snapshot,
  { issue, pull }: Repair,
  name: string,
  parents: readonly Parent[],
): Promise<Base | undefined> {
  const isOpen = pull.state === "open";
  // A pull request that has ended may have lost its branch, but GitHub keeps its commits.
  if (!isOpen) await git.fetchPulls([pull.number]);
  const branches = [name, ...parents.map((parent) => branchOf(parent.issue, settings))];
  const hasBranch = isOpen || snapshot.threads.get(issue.number)?.tip !== undefined;
  if (hasBranch) branches.push(pull.branch);
  const [commit, ...tips] = await git.fetchWithHistory(branches) as [string, ...string[]];

  const hasParentMoved = parents.some((parent, index) => parent.commit !== tips[index]);
  const hasHeadMoved = hasBranch && tips.at(-1) !== pull.head;
  return hasParentMoved || hasHeadMoved ? undefined : { name, commit };
}
