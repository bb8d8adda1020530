/** The ways in which an issue leaves the shift's hands without a pull request. Each is one write to GitHub. */
import type { Verdict } from "../agent/verdict.ts";
import { AWAITING_ANSWER, hasLabel, NEEDS_HUMAN } from "../backlog/labels.ts";
import type { Issue } from "../backlog/snapshot.ts";
import { styled } from "../cli/terminal.ts";
import { keepTranscript } from "../confine/claude_home.ts";
import { BranchGone } from "../git/origin.ts";
import { WorkspaceError } from "../git/workspace.ts";
import { Refusal } from "../github/client.ts";
import { errorsOf } from "../github/reply.ts";
import { change } from "../github/writes.ts";
import * as parks from "../report/parks.ts";
import { parkComment, questionComment } from "../report/posts.ts";
import type { Outcome } from "../shift/ledger.ts";
import { recordIssue, recordRun } from "../shift/records.ts";
import type { Shift } from "../shift/shift.ts";
import { messageOf } from "../stop.ts";
import { oneLine } from "../text/printable.ts";
import { shellLine } from "../text/shell.ts";
import { clip } from "../text/words.ts";
import type { Assignment } from "./agent_turn.ts";
import { memoOf, memorize } from "./memo.ts";

type Left = Pick<Assignment, "workspace" | "takeOver">;

export async function park(shift: Shift, issue: Issue, why: parks.Park, left?: Left): Promise<Outcome> {
  const comment = parkComment(why, shift.secrets);
  const remove = hasLabel(issue, AWAITING_ANSWER) ? [AWAITING_ANSWER] : [];
  noteUnstuck(shift, issue, await change(shift.client, shift.repo, issue, { comment, add: [NEEDS_HUMAN], remove }));
  const where = left?.workspace.exists ? whereabouts(shift, left) : undefined;
  if (where) {
    memorize(left!.workspace, {
      spent: { cost: 0, time: 0 },
      ...(!["push_refused", "pr_state"].includes(why.category) && { claim: undefined }),
    });
  }
  shift.log.say([`#${issue.number} `, styled("yellow", "parked"), ` (${why.category}). ${why.what}`]);
  for (const line of [why.quote && clip(oneLine(why.quote), 300), ...why.detail?.split("\n") ?? []]) {
    if (line) shift.log.say(styled("dim", `  │ ${line}`));
  }
  if (why.grants?.length) shift.log.say(styled("dim", `  ${why.todo}.`));
  if (where) shift.log.say(styled("dim", `  The work is kept: ${where.resume ?? where.workspace}`));
  const outcome = why.category === "pr_closed" ? "closed_unmerged" : "needs_human";
  recordIssue(shift, {
    issue: issue.number,
    outcome,
    park_reason: why.category,
    pr: shift.ledger.of(issue).pull?.number,
  });
  await shift.notify({ event: "parked", issue: issue.number, reason: `parked: ${why.what}`, grants: why.grants });
  return shift.ledger.note(issue, { kind: "parked", park: why, ...where });
}

export async function ask(shift: Shift, issue: Issue, verdict: Verdict): Promise<Outcome> {
  const comment = questionComment(verdict, shift.secrets);
  noteUnstuck(shift, issue, await change(shift.client, shift.repo, issue, { comment, add: [AWAITING_ANSWER] }));
  shift.log.say([`#${issue.number} `, styled("yellow", "has a question"), `: ${clip(oneLine(verdict.summary), 300)}`]);
  await shift.notify({ event: "awaiting-answer", issue: issue.number, reason: "has a question for you" });
  return shift.ledger.note(issue, { kind: "asked" });
}

/** Wraps the work on one issue: its answer is taken, its runs are recorded, and a broken workspace parks only it. */
export async function handle(
  shift: Shift,
  issue: Issue,
  work: Pick<Assignment, keyof Left | "runs" | "skill" | "model" | "effort">,
  steps: () => Promise<Outcome>,
): Promise<Outcome> {
  const entry = shift.ledger.of(issue);
  entry.weekAtPickup ??= shift.meter.windows.seven_day?.percent;
  for (const { warning } of [work.model, work.effort]) if (warning) shift.log.warn(warning);
  const takeAnswer = async (): Promise<void> => {
    if (hasLabel(issue, AWAITING_ANSWER)) await change(shift.client, shift.repo, issue, { remove: [AWAITING_ANSWER] });
  };
  let outcome: Outcome | undefined;
  try {
    outcome = await takeAnswer().then(steps).catch((error) => survive(shift, issue, work, error));
    return shift.ledger.note(issue, outcome);
  } finally {
    if (!outcome && work.workspace.exists) {
      shift.ledger.note(issue, { kind: "interrupted", ...whereabouts(shift, work) });
    }
    const results = { opened: "opened_pr", asked: "posted_questions", already_done: "closed_issue" } as const;
    const result = outcome ? results[outcome.kind as keyof typeof results] ?? "nothing" : "unknown";
    work.runs.forEach(({ run, fields }, index) =>
      recordRun(shift, run, {
        ...fields,
        issue: issue.number,
        pr: entry.pull?.number,
        outcome: index === work.runs.length - 1 ? result : "nothing",
        skill: work.skill,
        requested_model: work.model.value,
        requested_effort: work.effort.value,
        model_source: work.model.source,
        effort_source: work.effort.source,
      })
    );
  }
}

/** What is wrong with one issue ends only that one. A token without the right would fail them all, and ends the shift. */
async function survive(shift: Shift, issue: Issue, left: Left, error: unknown): Promise<Outcome> {
  if (error instanceof BranchGone) return { kind: "overtaken" };
  if (error instanceof WorkspaceError) return await park(shift, issue, parks.brokenWorkspace(error.message), left);
  const types = error instanceof Refusal ? errorsOf(error.reply).map(({ type }) => type) : [];
  if (types.includes("UNPROCESSABLE")) return await park(shift, issue, parks.refusedByGitHub(messageOf(error)), left);
  if (!types.includes("NOT_FOUND")) throw error;
  shift.unlabelled.push(issue.number);
  shift.log.warn(`#${issue.number} seems to have been deleted or moved, so this shift leaves it. ${messageOf(error)}`);
  return { kind: "overtaken" };
}

function whereabouts(
  shift: Shift,
  { workspace, takeOver = memoOf(workspace).takeOver }: Left,
): { workspace: string; resume?: string } {
  if (!takeOver || "text" in takeOver) return { workspace: workspace.path, resume: takeOver && oneLine(takeOver.text) };
  keepTranscript(workspace.place, takeOver.session);
  const steps = [["cd", workspace.path], [shift.settings.claude, "--resume", takeOver.session]];
  return { workspace: workspace.path, resume: steps.map(shellLine).join(" && ") };
}

function noteUnstuck(shift: Shift, issue: Issue, missing: string[]): void {
  if (missing.length === 0) return;
  shift.unlabelled.push(issue.number);
  shift.log.warn(
    `The label ${missing.join(", ")} did not stick on #${issue.number}. This shift leaves the issue alone; ` +
      "add it by hand, or the next will not.",
  );
}
