// What follows when a branch moves.
import { demand } from "./access.ts";
import { closeIssue } from "./issues.ts";
import { closedBy, endPull, headTip, retarget, setHead } from "./pulls.ts";
import { DEFAULT_BRANCH, type Hub, type Pull, record, Refusal, tick } from "./state.ts";

/** Reads the bare repository's branches, and does what GitHub does after a push. */
export function noticePush(hub: Hub, actor: string): void {
  const before = hub.branches.get(DEFAULT_BRANCH);
  hub.branches = hub.git.refs("refs/heads/");
  for (const pull of [...hub.openPulls]) if (pull.state === "open") followBranches(hub, actor, pull);
  const after = hub.branches.get(DEFAULT_BRANCH);
  if (before && after && before !== after) {
    const messages = hub.git.commits(before, after).map(({ message }) => message).join("\n");
    for (const issue of closedBy(hub, messages)) closeIssue(hub, actor, issue);
  }
  hub.changed();
}

function followBranches(hub: Hub, actor: string, pull: Pull): void {
  const head = headTip(hub, pull), base = hub.branches.get(pull.base);
  if (!head || !base) {
    if (head) record(hub, pull, "BaseRefDeletedEvent", actor, { baseRefName: pull.base });
    else record(hub, pull, "HeadRefDeletedEvent", actor, { headRefName: pull.head });
    return endPull(hub, actor, pull, "closed");
  }
  const pushed = head !== pull.headSha, { baseSha } = pull;
  if (pushed) {
    if (hub.git.contains(head, pull.headSha)) pull.updatedAt = tick(hub);
    else record(hub, pull, "HeadRefForcePushedEvent", actor, { beforeCommit: pull.headSha, afterCommit: head });
    setHead(hub, pull, head);
  }
  if (!hub.git.contains(base, head)) return;
  // A head that was reset onto its base has nothing left to merge.
  if (pushed && hub.git.contains(baseSha, head)) endPull(hub, actor, pull, "closed");
  else markMerged(hub, actor, pull, base);
}

export function markMerged(hub: Hub, actor: string, pull: Pull, sha: string): void {
  pull.merge = { sha, by: actor };
  record(hub, pull, "MergedEvent", actor, { commit: sha, mergeRefName: pull.base });
  endPull(hub, actor, pull, "merged");
  for (const issue of pull.closes) closeIssue(hub, actor, issue);
}

/** Pull requests based on the branch are closed, unless there is a `successor` to retarget them to. */
export function deleteBranch(hub: Hub, actor: string, name: string, successor?: string): void {
  demand(hub, actor, "push", "DeleteRef");
  if (!hub.branches.has(name)) throw new Refusal(422, "Reference does not exist");
  if (name === DEFAULT_BRANCH) throw new Refusal(422, "Cannot delete the default branch");
  for (const pull of hub.openPulls) {
    if (successor && pull.base === name) retarget(hub, actor, pull, successor, "AutomaticBaseChangeSucceededEvent");
  }
  hub.git.deleteBranch(name);
  noticePush(hub, actor);
}
