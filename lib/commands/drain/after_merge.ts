import { memoOf, memorize } from "../../engine/attempt/memo.ts";
import { workspacesIn } from "../../engine/attempt/workspaces.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import type { Workspace } from "../../adapters/git/workspace.ts";
import { change, latestComments } from "../../adapters/github/writes.ts";
import { summaryComment } from "../../core/wording/posts.ts";
import { recordIssue } from "../shift/records.ts";
import type { Shift } from "../shift/shift.ts";
import { deliveredBy, whyKeep } from "../tidy/finished.ts";

/** Books each merge that this shift or this machine has been waiting for, and reclaims its workspace. Returns their issues. */
export async function noticeMerges(shift: Shift, snapshot: Snapshot): Promise<number[]> {
  const workspaces = workspacesIn(shift, shift.policy);
  const merged: number[] = [];
  for (const issue of new Set([...awaited(shift), ...workspaces.keys()])) {
    const [pull, workspace] = [deliveredBy(issue, snapshot, shift.policy), workspaces.get(issue)];
    // `after` marks a workspace that has seen this merge: one that was kept, or one for a reopened issue.
    if (!pull || (workspace && [memoOf(workspace).after, memoOf(workspace).booked].includes(pull.number))) continue;
    merged.push(issue);
    await book(shift, snapshot, issue, pull, workspace);
    if (workspace) await reclaim(shift, workspace, pull);
    // Each tracking ref slows every fetch and push. A workspace that was kept may need this one's commits.
    const thread = snapshot.threads.get(issue);
    if (thread && !thread.tip && !workspace?.exists) await shift.origin.forget(pull.branch, pull.head);
  }
  return merged;
}

/** The issues whose pull request this shift has opened or seen open. */
export function awaited({ ledger }: Shift): number[] {
  return [...ledger.entries.values()].filter(({ pull }) => pull?.state === "open").map(({ number }) => number);
}

async function book(shift: Shift, snapshot: Snapshot, issue: number, pull: Pull, workspace?: Workspace): Promise<void> {
  shift.ledger.note(snapshot.issues.get(issue) ?? { number: issue, title: pull.title }, { kind: "merged", pull });
  shift.log.say([`#${issue} `, styled("green", "merged"), ` as #${pull.number}`]);
  if (shift.settings.postSummary && workspace) await postSummary(shift, pull, workspace);
  const times = { pr_opened: pull.openedAt, pr_merged: pull.endedAt };
  recordIssue(shift, { issue, outcome: "merged", pr: pull.number, ...times, ...pull.size });
}

async function reclaim({ log }: Shift, workspace: Workspace, pull: Pull): Promise<void> {
  const why = await whyKeep(workspace, pull);
  if (!why) return await workspace.remove();
  memorize(workspace, { booked: pull.number });
  log.warn(`Keeping ${workspace.path}: ${why}.`);
}

async function postSummary({ client, repo }: Shift, pull: Pull, workspace: Workspace): Promise<void> {
  const { tally } = memoOf(workspace);
  if (pull.author !== repo.viewer || tally.runs === 0) return;
  if ((await latestComments(client, repo, pull.number)).some((body) => body.includes("<!-- polako:summary"))) return;
  await change(client, repo, pull, { comment: summaryComment(tally) });
}
