import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { deliveredBy } from "../../core/backlog/stack.ts";
import type { Tally } from "../../core/runs/run.ts";
import { summaryComment } from "../../core/wording/posts.ts";
import type { Forge } from "../ports/forge.ts";
import type { Workspace } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";
import { keptWorkspaces } from "../workspace/kept.ts";
import { reclaim } from "../workspace/reclaim.ts";

/** Books each merge that this machine has a workspace for, or that is `awaited`, and reclaims its workspace. Returns their issues. */
export async function noticeMerges(
  tools: Tools<"forge" | "git" | "emit" | "settings">,
  snapshot: Snapshot,
  { awaited = [], busy = [] }: { awaited?: Iterable<number>; busy?: Iterable<number> } = {},
): Promise<number[]> {
  const { forge, git, emit, settings } = tools;
  const workspaces = keptWorkspaces(tools);
  const merged: number[] = [];
  for (const number of new Set([...awaited, ...workspaces.keys()]).difference(new Set(busy))) {
    const [pull, workspace] = [deliveredBy(number, snapshot, settings), workspaces.get(number)];
    // `after` marks a workspace that has seen this merge: one that was kept, or one for a reopened issue.
    if (!pull || workspace?.memo.after === pull.number) continue;
    const isBooked = workspace?.memo.booked === pull.number;
    if (isBooked && !workspace.note.wasVisited) continue;
    if (!isBooked) {
      merged.push(number);
      emit({ kind: "merge_noticed", issue: snapshot.issues.get(number) ?? { number, title: pull.title }, pull });
      if (workspace && settings.postSummary) await postSummary(forge, pull, workspace.memo.tally);
    }
    const isKept = workspace && !await reclaimMerged(tools, workspace, pull);
    // Each tracking ref slows every fetch and push. A workspace that was kept may need this one's commits.
    const thread = snapshot.threads.get(number);
    if (thread && !thread.tip && !isKept) await git.forget(pull.branch, pull.head);
  }
  return merged;
}

/** Returns whether the workspace is gone. One that stays notes the merge, and whether only a visit was in the way. */
async function reclaimMerged({ git, emit }: Tools<"git" | "emit">, workspace: Workspace, pull: Pull): Promise<boolean> {
  using claim = git.claim(workspace.name);
  if (claim && await reclaim(emit, workspace, (commit) => git.contains(pull.head, commit), pull)) return true;
  const isNews = workspace.memo.booked !== pull.number;
  if (!claim && isNews) emit({ kind: "workspace_kept", path: workspace.path, why: "visited" });
  workspace.remember({ wasVisited: !claim, memo: { ...workspace.memo, booked: pull.number } });
  return false;
}

async function postSummary(forge: Forge, pull: Pull, tally: Tally): Promise<void> {
  if (pull.author !== forge.repo.viewer || tally.runs === 0) return;
  if ((await forge.ownComments(pull.number)).some((body) => body.includes("<!-- polako:summary"))) return;
  await forge.change(pull, { comment: summaryComment(tally) });
}
