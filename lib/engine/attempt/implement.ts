import { AWAITING_ANSWER, hasLabel } from "../../core/backlog/labels.ts";
import type { Choice } from "../../core/backlog/model_choice.ts";
import type { Issue, Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import * as parks from "../../core/wording/parks.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { paragraphs } from "../../base/text/paragraphs.ts";
import { oneLine } from "../../base/text/printable.ts";
import { confirmDone } from "./already_done.ts";
import { attempt, type Shortfall } from "./attempt.ts";
import { deliveries, type Delivery, issueBrief } from "../../core/wording/brief.ts";
import { ask, parkWork } from "./conclude.ts";
import { deliver } from "./deliver.ts";
import { handle } from "./handle.ts";
import { sayLeftOut } from "./left_out.ts";
import { takeUp } from "./take_up.ts";
import { implementChoices } from "../../core/runs/task.ts";
import type { Assignment, Footing, Work } from "./work.ts";
import { siteOf } from "./workspaces.ts";

/** Where an issue is built, and what its own text changes about how. */
export interface Terms extends Footing {
  blockers?: Delivery[];
  model?: Choice;
  effort?: Choice;
  time?: number;
  gate?: string;
  /** Called once agent, gate and teardown are over, and only GitHub is left to tell. */
  onBuilt?(): void;
}

/** Takes an issue to a pull request, a question, a close or a park. The snapshot holds its thread. */
export function implement(shift: Shift, snapshot: Snapshot, issue: Issue, terms: Terms): Promise<Outcome> {
  const { base, stack, blockers = [] } = terms;
  const assignment = assign(shift, snapshot, issue, terms);
  shift.log.say([styled("bold", `#${issue.number} ${oneLine(issue.title)}`)]);
  sayLeftOut(shift, snapshot, issue);

  return handle(shift, assignment, async () => {
    const { start, branch } = await takeUp(shift, snapshot, assignment, base);
    const setting = { branch: assignment.workspace.branch, base, setup: shift.commands.setup, gate: assignment.gate };
    const brief = paragraphs(
      issueBrief(issue, snapshot, shift.policy, setting),
      blockers.length > 0 && deliveries(blockers),
      start.instructions,
    );
    const work: Work = { ...assignment, ...start, base, stack, brief, attempts: shift.settings.attempts };

    const result = await attempt(shift, work);
    terms.onBuilt?.();
    if (result.kind === "green") return await deliver(shift, snapshot, work, result, branch);
    return await fallShort(shift, snapshot, work, result);
  });
}

function assign(shift: Shift, snapshot: Snapshot, issue: Issue, terms: Terms): Assignment {
  const { skill, model, effort } = implementChoices(issue, snapshot, shift.settings);
  return {
    ...siteOf(shift, issue.number),
    issue,
    skill,
    reason: hasLabel(issue, AWAITING_ANSWER) ? "answers" : "implement",
    model: terms.model ?? model,
    effort: terms.effort ?? effort,
    time: terms.time,
    gate: terms.gate ?? shift.commands.verify,
    runs: [],
  };
}

async function fallShort(shift: Shift, snapshot: Snapshot, work: Work, result: Shortfall): Promise<Outcome> {
  switch (result.kind) {
    case "question":
      return await ask(shift, work.issue, result.verdict);
    case "already_done":
      return await confirmDone(shift, snapshot, work, result.verdict);
    case "unmoved": {
      const isOnBase = await shift.checkout.contains(work.head, work.base.commit);
      const why = isOnBase ? parks.producedNothing(result.verdict.summary) : parks.offBase(work.base.name);
      return await parkWork(shift, work, why);
    }
    case "red":
    case "park":
      return await parkWork(shift, work, result.park);
  }
}
