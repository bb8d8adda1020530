import type { Step } from "../../core/backlog/decide.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import { editPull } from "../../adapters/github/write_pulls.ts";
import { change } from "../../adapters/github/writes.ts";
import * as parks from "../../core/wording/parks.ts";
import { repairComment } from "../../core/wording/posts.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { paragraphs } from "../../base/text/paragraphs.ts";
import { attempt, type Shortfall } from "./attempt.ts";
import { issueBrief } from "../../core/wording/brief.ts";
import { ask, parkWork } from "./conclude.ts";
import { deliverRepair } from "./deliver_repair.ts";
import { handle } from "./handle.ts";
import { sayLeftOut } from "./left_out.ts";
import { findFooting } from "./repair_footing.ts";
import { shortfallNote } from "./repair_note.ts";
import { startRepair } from "./start_repair.ts";
import { repairChoices } from "../../core/runs/task.ts";
import type { Assignment, Work } from "./work.ts";
import { siteOf } from "./workspaces.ts";

export type Repair = Extract<Step, { kind: "repair" }>;

/** Each kind of trouble, in the words of the records. */
const REASONS = {
  checks: "checks",
  review: "review",
  conflict: "remediate",
  stack: "remediate",
  behind: "remediate",
} as const;

/** Repairs a pull request through the same pipeline and gate that made it. Git alone gets the first try at a rebase. */
export function repair(shift: Shift, snapshot: Snapshot, step: Repair, gate = shift.commands.verify): Promise<Outcome> {
  const { issue, pull, trouble } = step;
  const assignment: Assignment = {
    ...siteOf(shift, issue.number),
    ...repairChoices(issue, snapshot, shift.settings),
    issue,
    reason: REASONS[trouble.kind],
    gate,
    runs: [],
  };
  shift.ledger.of(issue).pull = pull;
  shift.log.say([`#${issue.number} `, styled("bold", `repairing #${pull.number}`), `: ${step.reason}`]);
  sayLeftOut(shift, snapshot, issue, snapshot.pullDetails.get(pull.number));
  return handle(shift, assignment, () => carryOut(shift, snapshot, step, assignment));
}

async function carryOut(shift: Shift, snapshot: Snapshot, step: Repair, assignment: Assignment): Promise<Outcome> {
  const { issue, pull } = step;
  const footing = await findFooting(shift, snapshot, step);
  if (footing.kind === "overtaken") return footing;
  if (footing.kind === "tangled") return await parkWork(shift, assignment, parks.tangled(footing.files));
  const { base, stack } = footing;
  // Before anything slow: deleting the old base would close the pull request.
  if (pull.state === "open" && pull.base !== base.name) await editPull(shift.client, pull, { base: base.name });

  const start = await startRepair(shift, snapshot, step, assignment, base);
  if (!start) return { kind: "overtaken" };
  // With no repairs left, only what git did alone, or an earlier shift finished, can go out.
  const attempts = step.left > 0 ? shift.settings.attempts : 0;
  if (attempts === 0 && !start.claim) return await parkSpent(shift, step, assignment);
  const setting = { branch: assignment.workspace.branch, base, setup: shift.commands.setup, gate: assignment.gate };
  const brief = paragraphs(issueBrief(issue, snapshot, shift.policy, setting), start.instructions);
  const work: Work = { ...assignment, ...start, base, stack, brief, attempts };

  const result = await attempt(shift, work);
  if (result.kind !== "green") return await fallShort(shift, step, work, result);
  const delivered = await deliverRepair(shift, snapshot, step, work, result);
  return delivered.kind === "park" ? await fallShort(shift, step, work, delivered) : delivered;
}

/** A repair that pushed nothing still counts, by its comment on the pull request. */
async function fallShort(shift: Shift, step: Repair, work: Work, result: Shortfall): Promise<Outcome> {
  const { issue, pull } = step;
  const note = shortfallNote(step, work, result, shift.settings.retries);
  const isCounted = pull.state === "open" && work.runs.length > 0;
  if (isCounted) await change(shift.client, shift.repo, pull, { comment: repairComment(note, shift.secrets) });

  if (result.kind === "question") return await ask(shift, issue, result.verdict);
  if (result.kind === "park") return await parkWork(shift, work, result.park);
  // What is not counted would be tried again for ever.
  if (!isCounted) return await parkSpent(shift, step, work);
  shift.log.say(`#${issue.number} ${note.through ? "answered, with no change" : "the repair pushed nothing"}`);
  return { kind: "unchanged", pull };
}

function parkSpent(shift: Shift, { pull, trouble }: Repair, assignment: Assignment): Promise<Outcome> {
  return parkWork(shift, assignment, parks.repairsSpent(pull, trouble, shift.settings.retries));
}
