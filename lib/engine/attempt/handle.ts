import { AWAITING_ANSWER, hasLabel } from "../../core/backlog/labels.ts";
import type { Issue } from "../../core/backlog/snapshot.ts";
import { BranchGone } from "../../adapters/git/origin.ts";
import { WorkspaceError } from "../../adapters/git/workspace.ts";
import { Refusal } from "../../adapters/github/client.ts";
import { errorsOf } from "../../adapters/github/reply.ts";
import { change } from "../../adapters/github/writes.ts";
import type { RunRecord } from "../../report/records/record.ts";
import * as parks from "../../core/wording/parks.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import { recordRun } from "../../commands/shift/records.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { parkWork, whereabouts } from "./conclude.ts";
import type { Assignment } from "./work.ts";

/** Each outcome that a run's record has a word for. */
const RUN_OUTCOMES: Partial<Record<Outcome["kind"], RunRecord["outcome"]>> = {
  opened: "opened_pr",
  asked: "posted_questions",
  already_done: "closed_issue",
};

/** Wraps the work on one issue: its answer is taken, its runs are recorded, and a broken workspace parks only it. */
export async function handle(shift: Shift, assignment: Assignment, steps: () => Promise<Outcome>): Promise<Outcome> {
  const { issue, workspace, model, effort } = assignment;
  shift.ledger.of(issue).weekAtPickup ??= shift.meter.windows.seven_day?.percent;
  for (const { warning } of [model, effort]) if (warning) shift.log.warn(warning);
  let outcome: Outcome | undefined;
  try {
    outcome = await takeAnswer(shift, issue).then(steps).catch((error) => survive(shift, assignment, error));
    return shift.ledger.note(issue, outcome);
  } finally {
    if (!outcome && workspace.exists) {
      shift.ledger.note(issue, { kind: "interrupted", ...whereabouts(shift, workspace) });
    }
    recordRuns(shift, assignment, outcome);
  }
}

async function takeAnswer({ client, repo }: Shift, issue: Issue): Promise<void> {
  if (hasLabel(issue, AWAITING_ANSWER)) await change(client, repo, issue, { remove: [AWAITING_ANSWER] });
}

/** What is wrong with one issue ends only that one. A token without the right would fail them all, and ends the shift. */
async function survive(shift: Shift, assignment: Assignment, error: unknown): Promise<Outcome> {
  if (error instanceof BranchGone) return { kind: "overtaken" };
  if (error instanceof WorkspaceError) return await parkWork(shift, assignment, parks.brokenWorkspace(error.message));
  if (!(error instanceof Refusal)) throw error;
  const types = errorsOf(error.reply).map(({ type }) => type);
  if (types.includes("UNPROCESSABLE")) return await parkWork(shift, assignment, parks.refusedByGitHub(error.message));
  if (!types.includes("NOT_FOUND")) throw error;
  const { number } = assignment.issue;
  shift.unlabelled.push(number);
  shift.log.warn(`#${number} seems to have been deleted or moved, so this shift leaves it. ${error.message}`);
  return { kind: "overtaken" };
}

/** The last run is credited with the outcome. There is none if the shift was stopped. */
function recordRuns(shift: Shift, { issue, skill, model, effort, runs }: Assignment, outcome?: Outcome): void {
  const lastOutcome = outcome ? RUN_OUTCOMES[outcome.kind] ?? "nothing" : "unknown";
  for (const [index, { run, fields }] of runs.entries()) {
    recordRun(shift, run, {
      ...fields,
      issue: issue.number,
      pr: shift.ledger.of(issue).pull?.number,
      outcome: index === runs.length - 1 ? lastOutcome : "nothing",
      skill,
      requested_model: model.value,
      requested_effort: effort.value,
      model_source: model.source,
      effort_source: effort.source,
    });
  }
}
