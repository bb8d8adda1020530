import { pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { reviewChange } from "../../adapters/git/review.ts";
import { editPull, findOpenPull } from "../../adapters/github/write_pulls.ts";
import { change, latestComments } from "../../adapters/github/writes.ts";
import { type Facts, repairComment, type RepairNote, withFacts } from "../../core/wording/posts.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import type { EarlyFacts } from "./facts.ts";
import { memoOf, memorize } from "./memo.ts";
import { workspacesIn } from "./workspaces.ts";

/** What a pull request has to be told once a repair is pushed. It is noted before the push, so that a kill loses none of it. */
export interface Untold {
  pull: number;
  /** The workspace's commit, and where its own commits start. */
  head: string;
  from: string;
  draft?: string;
  note: RepairNote;
  facts: EarlyFacts;
}

/** Posts the comment that counts a repair, and renews the facts. Returns the pull request if it is still open. */
export async function tellRepair(
  { client, repo, secrets }: Shift,
  pull: Pull,
  { note, facts, draft }: Untold,
  { commit, flags, hasComment }: Pick<Facts, "commit" | "flags"> & { hasComment: boolean },
): Promise<Pull | undefined> {
  const comment = repairComment({ ...note, pushed: { commit, gate: facts.gate, draft } }, secrets);
  if (!hasComment) await change(client, repo, pull, { comment });
  // Read again, as a person may have edited the description during the repair.
  const open = await findOpenPull(client, repo, pull.branch);
  if (open) await editPull(client, open, { body: withFacts(open.body ?? "", { ...facts, commit, flags }, secrets) });
  return open;
}

/** Finishes each repair that a kill cut off after its push. If there was one, the snapshot is out of date. */
export async function tellUntold(shift: Shift, snapshot: Snapshot): Promise<boolean> {
  let hasTold = false;
  for (const [issue, workspace] of workspacesIn(shift, shift.policy)) {
    const { untold, pushed } = memoOf(workspace);
    const pull = pullOf(issue, snapshot, shift.policy);
    if (!untold || pull?.number !== untold.pull || pushed?.local !== untold.head) continue;
    const commit = pushed.remote;
    const hasArrived = commit === pull.head || commit === snapshot.threads.get(issue)?.tip;
    if (!hasArrived) continue;
    const [{ flags }, comments] = await Promise.all([
      reviewChange(shift.checkout, { base: untold.from, head: untold.head, published: [untold.head] }, [], []),
      latestComments(shift.client, shift.repo, pull.number),
    ]);
    const hasComment = comments.some((body) => body.includes(` to=${commit} `));
    await tellRepair(shift, pull, untold, { commit, flags, hasComment });
    memorize(workspace, { claim: undefined, untold: undefined });
    hasTold = true;
  }
  return hasTold;
}
