/** The ways in which an issue leaves the shift's hands without a pull request. Each is one write to GitHub. */
import type { Verdict } from "../../core/runs/verdict.ts";
import { AWAITING_ANSWER, hasLabel, NEEDS_HUMAN } from "../../core/backlog/labels.ts";
import type { Issue } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import { keepTranscript } from "../../adapters/sandbox/claude_home.ts";
import type { Workspace } from "../../adapters/git/workspace.ts";
import { change } from "../../adapters/github/writes.ts";
import type { Park } from "../../core/wording/parks.ts";
import { parkComment, questionComment } from "../../core/wording/posts.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import { recordIssue } from "../../commands/shift/records.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { located } from "../../base/system/which.ts";
import { lines } from "../../base/text/paragraphs.ts";
import { oneLine } from "../../base/text/printable.ts";
import { shellLine } from "../../base/text/shell.ts";
import { clip } from "../../base/text/words.ts";
import { sayQuoted } from "./command.ts";
import { memoOf, memorize, NOTHING_SPENT } from "./memo.ts";
import type { Assignment } from "./work.ts";

/** Where a person finds unfinished work, and the command that takes its conversation over. */
interface Whereabouts {
  workspace: string;
  resume?: string;
}

/** After these parks the work is finished and only GitHub stood in the way, so it is not done again. */
const KEEPS_CLAIM = ["push_refused", "pr_state"];

export async function park(
  shift: Shift,
  issue: Issue,
  why: Park,
  { workspace }: { workspace?: Workspace } = {},
): Promise<Outcome> {
  const comment = parkComment(why, shift.secrets);
  const remove = hasLabel(issue, AWAITING_ANSWER) ? [AWAITING_ANSWER] : [];
  noteUnstuck(shift, issue, await change(shift.client, shift.repo, issue, { comment, add: [NEEDS_HUMAN], remove }));
  let where: Whereabouts | undefined;
  if (workspace?.exists) {
    where = whereabouts(shift, workspace);
    const claim = KEEPS_CLAIM.includes(why.category) ? memoOf(workspace).claim : undefined;
    memorize(workspace, { spent: NOTHING_SPENT, claim });
  }
  sayParked(shift, issue, why, where);
  recordIssue(shift, {
    issue: issue.number,
    outcome: why.category === "pr_closed" ? "closed_unmerged" : "needs_human",
    park_reason: why.category,
    pr: shift.ledger.of(issue).pull?.number,
  });
  await shift.notify({ event: "parked", issue: issue.number, reason: `parked: ${why.what}`, grants: why.grants });
  return shift.ledger.note(issue, { kind: "parked", park: why, ...where });
}

/** Parks an issue that has been picked up, and keeps its workspace. */
export function parkWork(shift: Shift, { issue, workspace }: Assignment, why: Park): Promise<Outcome> {
  return park(shift, issue, why, { workspace });
}

function sayParked({ log }: Shift, issue: Issue, why: Park, where: Whereabouts | undefined): void {
  log.say([`#${issue.number} `, styled("yellow", "parked"), ` (${why.category}). ${why.what}`]);
  sayQuoted(log, lines(why.quote && clip(oneLine(why.quote), 300), why.detail));
  if (why.grants?.length) log.say(styled("dim", `  ${why.todo}.`));
  if (where) log.say(styled("dim", `  The work is kept: ${where.resume ?? where.workspace}`));
}

export async function ask(shift: Shift, issue: Issue, verdict: Verdict): Promise<Outcome> {
  const comment = questionComment(verdict, shift.secrets);
  noteUnstuck(shift, issue, await change(shift.client, shift.repo, issue, { comment, add: [AWAITING_ANSWER] }));
  shift.log.say([`#${issue.number} `, styled("yellow", "has a question"), `: ${clip(oneLine(verdict.summary), 300)}`]);
  await shift.notify({ event: "awaiting-answer", issue: issue.number, reason: "has a question for you" });
  return shift.ledger.note(issue, { kind: "asked" });
}

export function whereabouts({ settings }: Shift, workspace: Workspace): Whereabouts {
  const { takeOver } = memoOf(workspace);
  if (!takeOver) return { workspace: workspace.path };
  if ("text" in takeOver) return { workspace: workspace.path, resume: oneLine(takeOver.text) };
  keepTranscript(workspace.place, takeOver.session);
  const steps = [["cd", workspace.path], [located(settings.claude), "--resume", takeOver.session]];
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
