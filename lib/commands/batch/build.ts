import type { Delivery } from "../../core/wording/brief.ts";
import { compose } from "../../engine/attempt/compose.ts";
import { implement, type Terms } from "../../engine/attempt/implement.ts";
import { localNumbers } from "../../core/backlog/blocked_by.ts";
import { hasLabel } from "../../core/backlog/labels.ts";
import { branchOf, pullOf } from "../../core/backlog/policy.ts";
import type { Issue, Snapshot } from "../../core/backlog/snapshot.ts";
import { type Parent, stackOf } from "../../core/backlog/stack.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { change } from "../../adapters/github/writes.ts";
import type { Outcome } from "../shift/ledger.ts";
import type { Shift } from "../shift/shift.ts";
import { visibleText, visibleTitle } from "../../core/trust/visible.ts";
import type { Item } from "../../core/batch/plan.ts";

/** Builds one issue on top of its blockers' branches. */
export async function build(
  shift: Shift,
  snapshot: Snapshot,
  item: Item,
  base: Base,
  terms: Omit<Terms, "base">,
): Promise<Outcome> {
  const issue = snapshot.issues.get(item.number)!;
  const parents = await tipsOf(shift, snapshot, item.parents, base);
  const withBase = await lacksABlocker(shift, snapshot, issue, parents);
  const footing = await compose(shift, issue.number, base, parents, { withBase });
  if (footing.kind === "tangled") {
    shift.log.warn(`#${issue.number} is frozen: its blockers' branches conflict in ${footing.files.join(", ")}`);
    return shift.ledger.note(issue, footing);
  }
  const blockers = await Promise.all(parents.map((parent) => deliveryOf(shift, snapshot, parent, base)));
  return await implement(shift, snapshot, issue, { ...terms, base: footing.base, stack: footing.stack, blockers });
}

/** Swaps the gate label for the review label: the issue is not picked again, nor lost if its pull request closes. */
export async function markInReview({ client, repo, policy }: Shift, issue: Issue): Promise<void> {
  const remove = policy.label && hasLabel(issue, policy.label) ? [policy.label] : [];
  if (remove.length > 0 || !hasLabel(issue, policy.reviewLabel)) {
    await change(client, repo, issue, { add: [policy.reviewLabel], remove });
  }
}

/** Whether a blocker has reached the base, and none of the other blockers' branches holds it. */
async function lacksABlocker(
  { checkout, policy }: Shift,
  snapshot: Snapshot,
  issue: Issue,
  parents: Parent[],
): Promise<boolean> {
  if (parents.length === 0) return false;
  const merges = localNumbers(issue.blockers).flatMap((number) => pullOf(number, snapshot, policy)?.mergeCommit ?? []);
  for (const merge of merges) {
    const holds = await Promise.all(parents.map(({ commit }) => checkout.contains(commit, merge)));
    if (!holds.includes(true)) return true;
  }
  return false;
}

/** Where the blockers' branches stand. Those that this checkout pushed need no fetch. */
async function tipsOf(
  { checkout, origin, policy }: Shift,
  snapshot: Snapshot,
  issues: number[],
  base: Base,
): Promise<Parent[]> {
  const heads = await Promise.all(issues.map((issue) => checkout.commit(pullOf(issue, snapshot, policy)!.head)));
  const branches = issues.map((issue) => branchOf(issue, policy));
  const tips = heads.includes(undefined) ? await origin.fetchWithHistory([...branches, base.name]) : heads;
  return issues.map((issue, index) => ({ issue, commit: tips[index]! }));
}

async function deliveryOf(shift: Shift, snapshot: Snapshot, { issue, commit }: Parent, base: Base): Promise<Delivery> {
  const pull = pullOf(issue, snapshot, shift.policy)!;
  const from = stackOf(pull, snapshot, shift.policy)?.from ?? base.commit;
  const files = await shift.checkout.changedPaths(await shift.checkout.commit(from) ?? base.commit, commit);
  // A pull request from this repository's own branch can be opened by anyone who can read it.
  const isOurs = pull.author === snapshot.repo.viewer;
  return {
    issue,
    files,
    title: isOurs ? visibleTitle(pull.title) : "",
    summary: isOurs ? visibleText(pull.body ?? "") : "",
  };
}
