import { clock, sleepUntil } from "../../base/clock.ts";
import { fatal } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { oneLine } from "../../base/text/printable.ts";
import { describeEnding, type Ending, isBreak } from "../../adapters/agents/ending.ts";
import type { Meter, Pause } from "../../core/runs/meter.ts";
import { nextRun, type Past } from "../../core/runs/next_run.ts";
import { type Host, type Job, type Resume, type Run, runAgent, timeOf } from "../../adapters/agents/run.ts";

export interface Hooks {
  /** Stands in for Claude Code. */
  run?: typeof runAgent;
  meter: Meter;
  /** Called as each run ends, an interrupted one too. */
  onRun(run: Run): void;
  /** Called once for a pause, before the wait. It may throw instead. */
  onPause?(pause: Pause): Promise<void>;
}

export interface Conversation {
  ending: Ending;
  runs: Run[];
}

const AFRESH = "An earlier conversation on this was lost. Run git status and git log, and keep what it has done.";

const announced = new WeakSet<Pause>();

/** Runs the agent until it has a result or no hope of one: it resumes after a break and sleeps through a limit. */
export async function converse(host: Host, job: Job, hooks: Hooks): Promise<Conversation> {
  const { meter } = hooks;
  const runs: Run[] = [];
  const spent = { cost: 0, time: 0 };
  let session: string | undefined;
  let resume: Resume | undefined;
  while (true) {
    if (spent.cost >= job.budget) return { runs, ending: { kind: "out_of_money" } };
    if (spent.time >= job.time) return { runs, ending: { kind: "out_of_time" } };
    await waitForAllowance(host, hooks);
    const run = await (hooks.run ?? runAgent)(host, {
      ...job,
      brief: runs.length > 0 && !job.readOnly ? `${job.brief}\n\n${AFRESH}` : job.brief,
      budget: job.budget - spent.cost,
      time: job.time - spent.time,
    }, resume);
    const { ending, seen } = run;
    runs.push(run);
    spent.cost += meter.add(run);
    spent.time += timeOf(run);
    session = seen.init?.session ?? session;
    hooks.onRun(run);
    interrupted.throwIfAborted();

    const next = nextRun(runs.map(pastOf), clock.now());
    if (next.kind === "end") {
      const isUnanswered = isBreak(ending) && runs.every(({ seen }) => seen.models.size === 0);
      meter.unanswered = isUnanswered ? meter.unanswered + 1 : 0;
      stopIfHopeless(ending, job, session, meter);
      return { runs, ending };
    }
    const why = describeEnding(ending);
    const inFull = "why" in ending ? `${why} (${oneLine(ending.why)})` : why;
    if (next.kind === "pause") meter.hold({ until: next.until, why: `the agent ${inFull}`, isBrief: next.isBrief });
    if (next.kind === "resume") host.log.warn(`The agent ${inFull}; resuming.`);
    if (next.kind === "restart") host.log.warn(`The agent ${inFull}; starting afresh in its workspace.`);
    const totalCost = seen.result?.totalCost ?? resume?.totalCost ?? 0;
    resume = next.kind !== "restart" && session ? { session, totalCost, why } : undefined;
  }
}

function pastOf({ ending, seen }: Run): Past {
  return { ending, toolCalls: seen.toolCalls, wasDenied: seen.denied.size > 0 };
}

/** Sleeps for as long as a limit or an outage holds every agent back. */
export async function waitForAllowance(
  { log }: Pick<Host, "log">,
  { meter, onPause }: Omit<Hooks, "onRun">,
): Promise<void> {
  for (let pause = meter.pauseAt(clock.now()); pause; pause = meter.pauseAt(clock.now())) {
    if (!announced.has(pause)) {
      announced.add(pause);
      await onPause?.(pause);
      log.warn(`Pausing for ${formatDuration(pause.until - clock.now())}, which costs no attempt: ${pause.why}.`);
    }
    await sleepUntil(pause.until);
  }
}

/** Stops the program on an ending that every other issue would meet too. */
function stopIfHopeless(ending: Ending, job: Job, session: string | undefined, meter: Meter): void {
  if (ending.kind === "dead_login") {
    throw fatal(
      `Claude Code was turned away: ${oneLine(ending.why)}\n` +
        "Run claude auth login or your cloud's login, or check the key, credit and spend limit, then start again.",
    );
  }
  if (ending.kind === "no_skill") {
    throw fatal(`Claude Code did not load the skill ${job.skill}.\nRun claude update.`);
  }
  if (ending.kind === "outage") {
    throw fatal(`The model has been out of reach for hours: ${oneLine(ending.why)}\nStart again when it is back.`);
  }
  const why = "why" in ending ? oneLine(ending.why) : `it ${describeEnding(ending)}`;
  if (isBreak(ending) && !session) {
    throw fatal(`Claude Code does not start: ${why}\nRun claude update, and check --claude.`);
  }
  // Once may be the fault. Twice in a row, the rest of the queue would be parked in seconds.
  if (meter.unanswered > 1) {
    throw fatal(`The model answers no request: ${why}\nCheck that claude -p hello works, then start again.`);
  }
}
