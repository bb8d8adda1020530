import type { Verdict } from "../../core/runs/verdict.ts";
import { pullOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import { change } from "../../adapters/github/writes.ts";
import * as parks from "../../core/wording/parks.ts";
import { alreadyDoneComment } from "../../core/wording/posts.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import { baseName } from "../../commands/shift/project.ts";
import { recordIssue } from "../../commands/shift/records.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { codeSpan } from "../../base/text/code_span.ts";
import { shortSha } from "../../base/text/words.ts";
import { gateBase } from "./base.ts";
import { parkWork } from "./conclude.ts";
import type { Work } from "./work.ts";

const COMMIT_HASH = /\b[0-9a-f]{7,64}\b/;

/** `already_done` is believed only with a commit that the base holds, and a gate that passes there. */
export async function confirmDone(shift: Shift, snapshot: Snapshot, work: Work, verdict: Verdict): Promise<Outcome> {
  const { checkout } = shift;
  const { issue, base, stack, gate } = work;
  const doubt = (why: string): Promise<Outcome> => parkWork(shift, work, parks.unprovenClaim(why, verdict.summary));

  // The commit may be older than a shallow checkout reaches.
  const [root] = await shift.origin.fetchWithHistory([baseName(shift)]) as [string];
  const named = COMMIT_HASH.exec(verdict.evidence || verdict.summary)?.[0];
  const commit = named && await checkout.commit(named);
  if (!commit || !await checkout.contains(base.commit, commit)) {
    return await doubt(`names no commit on ${codeSpan(base.name)} that did it`);
  }
  if (!gate) return await doubt("there is no gate to prove it");
  if (await gateBase(shift, base, gate)) return await doubt("the gate fails on the base");

  // What only a blocker's branch holds is not delivered yet, so the issue stays open.
  const blocker = stack && !await checkout.contains(root, commit) ? stack.parents[0]!.issue : undefined;
  const blockersPull = blocker ? pullOf(blocker, snapshot, shift.policy) : undefined;
  const comment = alreadyDoneComment(verdict, commit, gate, blockersPull, shift.secrets);
  await change(shift.client, shift.repo, issue, { comment, close: !blocker });
  await work.workspace.remove();

  const fate = styled("green", blocker ? `absorbed by #${blocker}` : "closed");
  shift.log.say([`#${issue.number} `, fate, `: ${shortSha(commit)} already did it`]);
  recordIssue(shift, { issue: issue.number, outcome: "closed_no_change" });
  return { kind: "already_done", commit, by: blocker };
}
