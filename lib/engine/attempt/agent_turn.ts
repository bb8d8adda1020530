import { runBuildCommand } from "../../adapters/agents/build_command.ts";
import { type Conversation, converse, type Hooks } from "../agent/converse.ts";
import { type Job, type Run, timeOf } from "../../adapters/agents/run.ts";
import type { Activity } from "../../report/board.ts";
import { tallied } from "../../commands/shift/ledger.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { fatal } from "../../base/stop.ts";
import { paragraphs } from "../../base/text/paragraphs.ts";
import { oneLine } from "../../base/text/printable.ts";
import { siteEnv, whoIs } from "./command.ts";
import { type Memo, memoOf, memorize } from "./memo.ts";
import { taskOf } from "../../core/runs/task.ts";
import type { Work } from "./work.ts";

/** What the last gate said: in the brief's words, and as it printed it. */
export interface Retry {
  brief: string;
  tail: string;
}

/** One attempt's conversation, shown on the board and booked run by run. */
export async function agentTurn(shift: Shift, work: Work, attempt: number, retry?: Retry): Promise<Conversation> {
  const { settings } = shift;
  const { spent } = memoOf(work.workspace);
  const doing = attempt > 1 ? `agent, attempt ${attempt}` : "agent";
  const activity = { who: whoIs(work), doing, toolCalls: 0, cost: spent.cost };
  const job: Job = {
    ...taskOf(settings, { ...work, brief: paragraphs(work.brief, retry?.brief) }, spent),
    place: work.workspace.place,
    env: siteEnv(work),
    onNews: showNews(shift, work, activity),
  };
  const hooks: Hooks = {
    meter: shift.meter,
    onPause: shift.onPause,
    onRun: (run) => book(shift, work, attempt, run),
    run: settings.buildCmd ? buildRunner(work, attempt, retry) : undefined,
  };
  const conversation = await shift.board.during(activity, () => converse(shift, job, hooks));
  // A label's mistake parks one issue. The operator's would park them all.
  if (conversation.ending.kind === "unknown_model" && ["flag", "default"].includes(work.model.source)) {
    throw fatal(
      `The model ${work.model.value ?? "that Claude Code defaults to"} does not exist for this account.\n` +
        "Pass --model opus, sonnet or haiku.",
    );
  }
  return conversation;
}

function showNews({ log, meter }: Shift, work: Work, activity: Activity & { toolCalls: number }): Job["onNews"] {
  return (news, seen) => {
    if (news.kind === "fallback") log.warn(`${activity.who} ${news.text}.`);
    if (news.kind !== "tool") return;
    activity.toolCalls++;
    activity.cost = memoOf(work.workspace).spent.cost + meter.estimate(seen);
    activity.latest = news.text;
    log.detail(`${activity.who} ${oneLine(news.text)}`);
  };
}

function buildRunner({ id, issue, workspace, base }: Work, attempt: number, retry?: Retry): Hooks["run"] {
  return (host, job) =>
    runBuildCommand(host, job, {
      TICKET: id,
      TITLE: oneLine(issue.title),
      ATTEMPT: String(attempt),
      BRANCH: workspace.branch,
      BASE: base.name,
      gateLog: retry?.tail,
    });
}

/** Notes a run for the records, for the shift's report, and beside the workspace for a restart. */
function book({ meter, ledger }: Shift, work: Work, attempt: number, run: Run): void {
  work.runs.push({ run, fields: { attempt, reason: run.resumedFrom ? "resume" : work.reason, gate: "none" } });
  ledger.addRun(work.issue, run);
  const { tally, spent } = memoOf(work.workspace);
  memorize(work.workspace, {
    tally: tallied(tally, run),
    spent: { cost: spent.cost + (run.cost ?? meter.estimate(run.seen)), time: spent.time + timeOf(run) },
    takeOver: work.runs.map(({ run }) => takeOverOf(run)).findLast(Boolean),
  });
}

function takeOverOf({ seen, resumeCommand }: Run): Memo["takeOver"] {
  if (seen.init) return { session: seen.init.session };
  return resumeCommand ? { text: resumeCommand } : undefined;
}
