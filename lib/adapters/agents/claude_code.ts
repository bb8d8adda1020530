import { clock } from "../../base/clock.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { lineSplitter } from "../../base/system/lines.ts";
import { stream } from "../../base/system/process.ts";
import { toAll } from "../../base/system/sinks.ts";
import { located } from "../../base/system/which.ts";
import { LONGEST_TIMER } from "../../base/text/duration.ts";
import { oneLine } from "../../base/text/printable.ts";
import { shellLine } from "../../base/text/shell.ts";
import { lastLines, tailKeeper } from "../../base/text/tail.ts";
import type { Settings } from "../../config/options.ts";
import { VERSION } from "../../config/version.ts";
import type { Place } from "../../core/place.ts";
import type { Run } from "../../core/runs/run.ts";
import type { Agent, Job, Resume } from "../../engine/ports/agent.ts";
import type { Tools } from "../../engine/tools.ts";
import { inheritedChoices } from "../sandbox/claude_config.ts";
import { keepTranscript } from "../sandbox/claude_home.ts";
import { claudeSettingsFile } from "../sandbox/place.ts";
import { type Cut, endingOf } from "./ending.ts";
import { nothingObserved, observe, ownCost, type Stream } from "./events.ts";
import { agentEnv, claudeArgv, type Paths, userMessage } from "./invocation.ts";
import { pluginFolder, writePlugin } from "./plugin.ts";

/** What an agent's runs need. */
export interface Host extends Tools<"sandbox" | "transcript"> {
  settings: Settings;
  /** The repository's state folder. */
  state: string;
}

export function claudeCode(host: Host): Agent {
  const { settings, state } = host;
  let defaults: ReturnType<Agent["defaults"]> | undefined;
  return {
    run: (job, resume) => runClaude(host, job, resume),
    commandLine: (task, place) => claudeArgv(settings, task, pathsOf(place, state)),
    handOver(place, session) {
      keepTranscript(place, session);
      return [["cd", place.workspace], [located(settings.claude), "--resume", session]].map(shellLine).join(" && ");
    },
    defaults: () => defaults ??= inheritedChoices(),
  };
}

function pathsOf(place: Place, state: string): Paths {
  return { workspace: place.workspace, plugin: pluginFolder(state), settings: claudeSettingsFile(place) };
}

/** Only tool results and file contents make longer lines, and nothing is learnt from those. */
export const MAX_LINE_BYTES = 2_000_000;
/** The exit code of a process that SIGTERM ended. */
const TERMINATED = 143;

async function runClaude(host: Host, job: Job, resume?: Resume): Promise<Run> {
  const plugin = writePlugin(host.state);
  const place = { ...job.place, read: [...job.place.read ?? [], plugin] };
  const argv = claudeArgv(host.settings, job, pathsOf(place, host.state), resume?.session);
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
  const signal = AbortSignal.any([job.signal ?? interrupted, cutter.signal]);
  const env = { ...job.env, ...agentEnv(host.settings, job) };
  const command = host.sandbox.enclose(place, argv, { env, model: true });
  const exit = await stream(
    { ...command, stdin: userMessage(blocks), limit: job.time, signal },
    toAll(watchdog.feed, host.transcript(), lines),
    toAll(watchdog.feed, host.transcript(), complaints.add),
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

/** Claude Code sends an unknown slash command to the model as plain text, and calls that a success. */
function hasSkill({ init }: Stream, skill: string): boolean {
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
