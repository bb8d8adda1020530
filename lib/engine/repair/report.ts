import type { RepairReport } from "../../core/attempt/memo.ts";
import { pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { type Facts, repairComment, withFacts } from "../../core/wording/posts.ts";
import type { Tools } from "../tools.ts";
import { keptWorkspaces } from "../workspace/kept.ts";

/** Posts the comment that counts a repair, and renews the facts. Returns the pull request if it is still open. */
export async function reportRepair(
  { forge, secrets }: Tools<"forge" | "secrets">,
  pull: Pull,
  { note, facts, draft }: RepairReport,
  { commit, flags, hasComment }: Pick<Facts, "commit" | "flags"> & { hasComment: boolean },
): Promise<Pull | undefined> {
  const comment = repairComment({ ...note, pushed: { commit, gate: facts.gate, draft } }, secrets);
  if (!hasComment) await forge.change(pull, { comment });
  // Read again, as a person may have edited the description during the repair.
  const open = await forge.findOpenPull(pull.branch);
  if (open) await forge.editPull(open, { body: withFacts(open.body ?? "", { ...facts, commit, flags }, secrets) });
  return open;
}

/** Finishes each repair that a kill cut off after its push. If there was one, the snapshot is out of date. */
export async function reportCutOffRepairs(
  tools: Tools<"forge" | "git" | "settings" | "secrets">,
  snapshot: Snapshot,
  busy: readonly number[],
): Promise<boolean> {
  let hasReported = false;
  for (const [issue, workspace] of keptWorkspaces(tools)) {
    const { untold: report, pushed } = workspace.memo;
    const pull = pullOf(issue, snapshot, tools.settings);
    if (busy.includes(issue) || !report || pull?.number !== report.pull || pushed?.local !== report.head) continue;
    const commit = pushed.remote;
    const hasArrived = commit === pull.head || commit === snapshot.threads.get(issue)?.tip;
    if (!hasArrived) continue;
    const [{ flags }, comments] = await Promise.all([
      tools.git.scan({ base: report.from, head: report.head, published: [report.head] }, []),
      tools.forge.ownComments(pull.number),
    ]);
    const hasComment = comments.some((body) => body.includes(` to=${commit} `));
    await reportRepair(tools, pull, report, { commit, flags, hasComment });
    workspace.memorize({ claim: undefined, untold: undefined });
    hasReported = true;
  }
  return hasReported;
}
