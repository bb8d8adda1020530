import { clock } from "../../base/clock.ts";
import { lineSplitter } from "../../base/system/lines.ts";
import { toAll } from "../../base/system/sinks.ts";
import { located } from "../../base/system/which.ts";
import { LONGEST_TIMER } from "../../base/text/duration.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines, tailKeeper } from "../../base/text/tail.ts";
import type { Settings } from "../../config/options.ts";
import { VERSION } from "../../config/version.ts";
import type { Place } from "../../core/place.ts";
import type { Run } from "../../core/runs/run.ts";
import type { Agent, Job, Login, Resume } from "../../engine/ports/agent.ts";
import type { Needs } from "../../engine/ports/sandbox.ts";
import type { Tools } from "../../engine/tools.ts";
import { runAgentProcess } from "./agent_process.ts";
import { approverFor } from "./approvals.ts";
import { inheritedChoices } from "./claude_config.ts";
import { claudeSettingsFile } from "./claude_home.ts";
import { type ClaudeNeeds, claudeNeeds, type NeedsOf } from "./claude_needs.ts";
import { costOf, priceOf } from "./claude_spend.ts";
import { loginIn } from "./claude_status.ts";
import { type Cut, endingOf } from "./ending.ts";
import { nothingObserved, observe, ownCost, type Stream } from "./events.ts";
import { openInput, userMessage } from "./input.ts";
import { agentEnv, claudeArgv, type Paths, sourceFlags, toolFlags } from "./invocation.ts";
import { pluginFolder, writePlugin } from "./plugin.ts";
import type { ProjectSetup } from "./project_setup.ts";

/** What an agent's runs need. */
export interface Host extends Tools<"sandbox" | "transcript"> {
  settings: Settings;
  /** The repository's state folder. */
  state: string;
  project?: ProjectSetup;
}

export function claudeCode(host: Host): Agent {
  const { settings, sandbox } = host;
  const needsOf = claudeNeeds(settings);
  let defaults: ReturnType<Agent["defaults"]> | undefined;
  return {
    run: (job, resume) => runClaude(host, needsOf, job, resume),
    commandLine: (task, place) => claudeArgv(settings, task, pathsOf(place, host)),
    checkLogin: (place) => checkLogin(host, place, needsOf(place)),
    handOver(place, session) {
      const needs = withPlugin(needsOf(place), host);
      const argv = [
        located(settings.claude),
        ...sourceFlags(pathsOf(place, host)),
        ...toolFlags(settings, {}),
        `--resume=${session}`,
      ];
      return sandbox.attach({ place, argv, env: agentEnv(settings, {}), needs });
    },
    defaults: () => defaults ??= inheritedChoices(),
  };
}

function withPlugin(needs: Needs, { state, project }: Host): Needs {
  const own = [project?.plugin, project?.mcp?.file].filter((path) => path !== undefined);
  return { ...needs, read: [...needs.read ?? [], writePlugin(state), ...own] };
}

async function checkLogin(
  { settings, sandbox }: Host,
  place: Place,
  { billing, ...needs }: ClaudeNeeds,
): Promise<Login> {
  const argv = [
    located(settings.claude),
    "--setting-sources=",
    `--settings=${claudeSettingsFile(place)}`,
    "auth",
    "status",
  ];
  const [stdout, stderr] = [tailKeeper(), tailKeeper()];
  await sandbox.run({ place, argv, needs: { ...needs, api: undefined }, limit: LOGIN_LIMIT }, stdout.add, stderr.add);
  const login = loginIn(stdout.text(), stderr.text(), sandbox.confined);
  return login.problem ? login : { billing: billing ?? login.billing };
}

function pathsOf(place: Place, { state, project }: Host): Paths {
  return { workspace: place.workspace, plugin: pluginFolder(state), settings: claudeSettingsFile(place), project };
}

/** Only tool results and file contents make longer lines, and nothing is learnt from those. */
export const MAX_LINE_BYTES = 2_000_000;
/** The exit code of a process that SIGTERM ended. */
const TERMINATED = 143;
const LOGIN_LIMIT = 60_000;

async function runClaude(host: Host, needsOf: NeedsOf, job: Job, resume?: Resume): Promise<Run> {
  const { settings } = host;
  // From the workspace, a relative path would name one of the agent's files.
  const argv = claudeArgv(settings, job, pathsOf(job.place, host), resume?.session).with(0, located(settings.claude));
  const first = resume
    ? userMessage([...job.inbox?.messages ?? [], resumption(resume)])
    : userMessage([job.brief, `/${job.skill} ${job.argument}`.trim()], job.images);
  using input = openInput(first, job.inbox, approverFor(settings, job.place.workspace));

  const seen = nothingObserved();
  const cutter = new AbortController();
  const cut = (why: Cut): void => cutter.abort(why);
  const lines = lineSplitter((line) => {
    input.hear(line);
    const news = observe(seen, line);
    if (news?.kind === "started" && !hasSkill(seen, job.skill)) cut("no_skill");
    if (news) job.onNews?.(news, seen);
  }, MAX_LINE_BYTES);
  using watchdog = silenceWatchdog(settings.stall, () => cut("stalled"));
  const complaints = tailKeeper(1_000);

  const started = clock.now();
  const stopwatch = performance.now();
  const env = { ...job.env, ...agentEnv(settings, job) };
  const { code, stop, metered } = await runAgentProcess(
    host.sandbox,
    job,
    {
      argv,
      env,
      stdin: input.stream,
      signal: cutter.signal,
      priceOf,
      needs: (onUsage) => withPlugin(needsOf(job.place, onUsage), host),
    },
    toAll(watchdog.feed, host.transcript(), lines),
    toAll(watchdog.feed, host.transcript(), complaints.add),
  );
  const ending = endingOf(seen, {
    code: code ?? TERMINATED,
    cut: stop ?? cutter.signal.reason,
    complaint: oneLine(lastLines(complaints.text(), 2)),
    resumed: resume !== undefined,
  });
  const cost = costOf(metered, ownCost(seen, resume?.totalCost ?? 0), seen);
  // The monotonic clock leaves out a laptop's sleep, which must not use up the time.
  const ended = started + Math.round(performance.now() - stopwatch);
  return { ending, seen, cost, exitCode: code, resumedFrom: resume?.session, started, ended };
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
