import type { Outcome } from "../../core/attempt/outcome.ts";
import { branchOf, pullOf } from "../../core/backlog/policy.ts";
import { localNumbers } from "../../core/backlog/references.ts";
import type { Issue, Snapshot } from "../../core/backlog/snapshot.ts";
import { type Base, type Parent, stackOf } from "../../core/backlog/stack.ts";
import type { Item } from "../../core/batch/plan.ts";
import { type IssueTerms, termsOf } from "../../core/batch/terms.ts";
import { withoutProof } from "../../core/proof/description.ts";
import { visibleText, visibleTitle } from "../../core/trust/visible.ts";
import type { Delivery } from "../../core/wording/brief.ts";
import { implement, type Terms } from "../attempt/implement.ts";
import { BranchGone } from "../ports/git.ts";
import type { Tools } from "../tools.ts";
import { compose } from "../workspace/merge.ts";

/** How an issue of a batch is run: the operator's settings and labels, as lowered by its own lines. */
export function issueTerms(
  { settings, commands, agent }: Tools<"settings" | "commands" | "agent">,
  issue: Issue,
  snapshot: Snapshot,
): IssueTerms {
  return termsOf(issue, snapshot, settings, { gate: commands.verify, inherited: agent.defaults() });
}

/** Implements an issue on top of its blockers' branches. */
export async function implementStacked(
  tools: Tools,
  snapshot: Snapshot,
  item: Item,
  base: Base,
  terms: Omit<Terms, "base">,
): Promise<Outcome> {
  const issue = snapshot.issues.get(item.number)!;
  const parents = await tipsOf(tools, snapshot, item.parents, base).catch((error) => {
    if (!(error instanceof BranchGone)) throw error;
  });
  if (!parents) return { kind: "outdated" };
  const withBase = await lacksABlocker(tools, snapshot, issue, parents);
  const target = await compose(tools, issue.number, base, parents, { withBase });
  if (target.kind === "tangled") return target;
  const blockers = await Promise.all(parents.map((parent) => deliveryOf(tools, snapshot, parent, base)));
  return await implement(tools, snapshot, issue, { ...terms, base: target.base, stack: target.stack, blockers });
}

/** Whether a blocker has reached the base, and none of the other blockers' branches holds it. */
async function lacksABlocker(
  { git, settings }: Tools<"git" | "settings">,
  snapshot: Snapshot,
  issue: Issue,
  parents: Parent[],
): Promise<boolean> {
  if (parents.length === 0) return false;
  const merges = localNumbers(issue.blockers).flatMap((number) =>
    pullOf(number, snapshot, settings)?.mergeCommit ?? []
  );
  for (const merge of merges) {
    const holds = await Promise.all(parents.map(({ commit }) => git.contains(commit, merge)));
    if (!holds.includes(true)) return true;
  }
  return false;
}

/** Where the blockers' branches stand. Those that this checkout pushed need no fetch. */
async function tipsOf(
  { git, settings }: Tools<"git" | "settings">,
  snapshot: Snapshot,
  issues: number[],
  base: Base,
): Promise<Parent[]> {
  const heads = await Promise.all(issues.map((issue) => git.commit(pullOf(issue, snapshot, settings)!.head)));
  const branches = issues.map((issue) => branchOf(issue, settings));
  const tips = heads.includes(undefined) ? await git.fetchWithHistory([...branches, base.name]) : heads;
  return issues.map((issue, index) => ({ issue, commit: tips[index]! }));
}

async function deliveryOf(
  tools: Tools<"git" | "settings">,
  snapshot: Snapshot,
  { issue, commit }: Parent,
  base: Base,
): Promise<Delivery> {
  const pull = pullOf(issue, snapshot, tools.settings)!;
  const from = stackOf(pull, snapshot, tools.settings)?.from ?? base.commit;
  const files = await tools.git.changedPaths(await tools.git.commit(from) ?? base.commit, commit);
  // A pull request from this repository's own branch can be opened by anyone who can read it.
  const isOurs = pull.author === snapshot.repo.viewer;
  return {
    issue,
    files,
    title: isOurs ? visibleTitle(pull.title) : "",
    summary: isOurs ? visibleText(withoutProof(pull.body ?? "")) : "",
  };
}
