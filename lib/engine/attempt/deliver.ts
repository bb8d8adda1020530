import { pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import { Refusal } from "../../adapters/github/client.ts";
import { type NewPull, openPull } from "../../adapters/github/write_pulls.ts";
import { pullBody } from "../../core/wording/posts.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import { baseName } from "../../commands/shift/project.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { postableTitle } from "../../core/trust/outgoing.ts";
import { visibleTitle } from "../../core/trust/visible.ts";
import type { Green } from "./attempt.ts";
import { parkWork } from "./conclude.ts";
import { factsOf } from "./facts.ts";
import { memorize } from "./memo.ts";
import { publish } from "./publish.ts";
import type { Branch } from "./take_up.ts";
import type { Work } from "./work.ts";

/** Pushes an issue's green work, and opens its pull request. */
export async function deliver(
  shift: Shift,
  snapshot: Snapshot,
  work: Work,
  { head, verdict, draft, proven }: Green,
  { tip, adopted }: Branch,
): Promise<Outcome> {
  const { log, secrets, policy } = shift;
  const { issue, workspace, base } = work;
  const sent = await publish(shift, {
    workspace,
    head,
    from: base.commit,
    expected: tip,
    published: adopted ? [adopted] : [],
    keepOldTip: !adopted,
  });
  if (sent.kind === "park") return await parkWork(shift, work, sent.park);
  if (sent.kind === "overtaken") {
    log.warn(
      `#${issue.number} someone else pushed ${workspace.branch} first, so this shift steps back. ` +
        `Its work is kept in ${workspace.path}.`,
    );
    return sent;
  }

  const facts = { ...factsOf(work, snapshot, policy), commit: sent.commit, flags: sent.flags };
  const pull = await openOnFooting(shift, work, {
    branch: workspace.branch,
    base: base.name,
    title: postableTitle(verdict?.title || visibleTitle(issue.title), secrets) || `Work on issue ${issue.number}`,
    body: pullBody(verdict, draft, facts, secrets),
    draft: draft !== undefined,
    after: pullOf(issue.number, snapshot, policy)?.number ?? 0,
  });
  shift.observer.expect(pull);
  memorize(workspace, { claim: undefined });

  if (draft) log.say([`#${issue.number} `, styled("yellow", "opened a draft"), ` ${pull.url}, because ${draft}`]);
  else log.say([`#${issue.number} `, styled("green", "opened"), ` ${pull.url}`]);
  for (const flag of sent.flags) log.warn(`#${issue.number} look at this first: ${flag}`);
  return { kind: "opened", pull, draft, proven };
}

/**
 * A blocker's branch may have been merged and deleted meanwhile. Then the pull request targets the shift's base, and the
 * next restack takes the blocker's commits out.
 */
async function openOnFooting(shift: Shift, { base, stack }: Work, wanted: NewPull): Promise<Pull> {
  try {
    return await openPull(shift.client, shift.repo, wanted);
  } catch (error) {
    const isBlockerGone = stack && error instanceof Refusal && await shift.origin.has(base.name) === false;
    if (!isBlockerGone) throw error;
    return await openPull(shift.client, shift.repo, { ...wanted, base: baseName(shift) });
  }
}
