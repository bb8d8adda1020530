import { clock } from "../../base/clock.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { lineSplitter } from "../../base/system/lines.ts";
import { stream } from "../../base/system/process.ts";
import { toAll } from "../../base/system/sinks.ts";
import { LONGEST_TIMER } from "../../base/text/duration.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines, tailKeeper } from "../../base/text/tail.ts";
import type { Settings } from "../../config/options.ts";
import { VERSION } from "../../config/version.ts";
import type { Place } from "../../core/place.ts";
import type { Sandbox } from "../../engine/ports/sandbox.ts";
import type { Log } from "../../report/log.ts";
import { claudeSettingsFile } from "../sandbox/place.ts";
import { type Cut, type Ending, endingOf } from "./ending.ts";
import { type News, nothingObserved, observe, type Observed, ownCost } from "./events.ts";
import { agentEnv, claudeArgv, type Task, userMessage } from "./invocation.ts";
import { writePlugin } from "./plugin.ts";

/** What every run needs. */
export interface Host {
  settings: Settings;
  sandbox: Sandbox;
  /** The repository's state folder. */
  state: string;
  log: Log;
}

export interface Job extends Task {
  place: Place;
  env?: Record<string, string>;
  onNews?(news: News, seen: Observed): void;
}

/** A conversation to go on with. */
export interface Resume {
  session: string;
  /** What it had cost so far: Claude Code reports totals. */
  totalCost: number;
  why: string;
}

/** One process of Claude Code, or of `--build-cmd`. */
export interface Run {
  ending: Ending;
  seen: Observed;
  /** This run's own share. Undefined when none was reported. */
  cost?: number;
  exitCode?: number;
  resumedFrom?: string;
  /** How a person can take over, if `--build-cmd` said. */
  resumeCommand?: string;
  started: number;
  ended: number;
}

/** Only tool results and file contents make longer lines, and nothing is learnt from those. */
export const MAX_LINE_BYTES = 2_000_000;
/** The exit code of a process that SIGTERM ended. */
const TERMINATED = 143;

/** Runs Claude Code once, confined. An interrupt comes back as a crash, so that the caller can still record the run. */
export async function runAgent(host: Host, job: Job, resume?: Resume): Promise<Run> {
  const plugin = writePlugin(host.state);
  const place = { ...job.place, read: [...job.place.read ?? [], plugin] };
  const paths = { workspace: place.workspace, plugin, settings: claudeSettingsFile(place) };
  const argv = claudeArgv(host.settings, job, paths, resume?.session);
  const blocks = resume ? [resumption(resume)] : [job.brief, `/${job.skill} ${job.argument}`.trim()];

  const seen = nothingObserved();
  const cutter = new AbortController();
  const cut = (why: Cut): void => cutter.abort(why);
  const lines = lineSplitter((line) => {
    const news = observe(seen, line);
    if (news?.kind === "started" && !hasSkill(seen, job.skill)) cut("no_skill");
    if (news) job.onNews?.(news, seen);
  }, MAX_LINE_BYTES);
  using watchdog = silenceWatchdog(host.settings.stall, () => cut("stalled"));
  const complaints = tailKeeper(1_000);

  const started = clock.now();
  const stopwatch = performance.now();
  const signal = AbortSignal.any([interrupted, cutter.signal]);
  const env = { ...job.env, ...agentEnv(host.settings, job) };
  const command = host.sandbox.enclose(place, argv, { env, model: true });
  const exit = await stream(
    { ...command, stdin: userMessage(blocks), limit: job.time, signal },
    toAll(watchdog.feed, host.log.sink(), lines),
    toAll(watchdog.feed, host.log.sink(), complaints.add),
  ).catch((error) => signal.aborted ? undefined : Promise.reject(error));
  const ending = endingOf(seen, {
    code: exit?.code ?? TERMINATED,
    cut: exit?.timedOut ? "out_of_time" : cutter.signal.reason,
    complaint: oneLine(lastLines(complaints.text(), 2)),
    resumed: resume !== undefined,
  });
  const cost = ownCost(seen, resume?.totalCost ?? 0);
  // The monotonic clock leaves out a laptop's sleep, which must not use up the time.
  const ended = started + Math.round(performance.now() - stopwatch);
  return { ending, seen, cost, exitCode: exit?.code, resumedFrom: resume?.session, started, ended };
}

/** What a run counts for against the time limit. Knocking at a model that is down is not work. */
export function timeOf({ ending, seen, started, ended }: Run): number {
  return ending.kind === "outage" && seen.toolCalls === 0 ? 0 : ended - started;
}

/** Claude Code sends an unknown slash command to the model as plain text, and calls that a success. */
function hasSkill({ init }: Observed, skill: string): boolean {
  return init!.skills.includes(skill) && (!skill.startsWith("polako:") || init!.pluginVersion === VERSION);
}

function resumption({ why }: Resume): string {
  return `polako: continue. Your last run ${why}, and nothing that it started is still running. ` +
    "See where the work stands, finish it in the foreground, and return your result through StructuredOutput.";
}

function silenceWatchdog(limit: number, bark: () => void): Disposable & { feed(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const feed = (): void => {
    clearTimeout(timer);
    if (limit > 0) timer = setTimeout(bark, Math.min(limit, LONGEST_TIMER));
  };
  feed();
  return { feed, [Symbol.dispose]: () => clearTimeout(timer) };
}
