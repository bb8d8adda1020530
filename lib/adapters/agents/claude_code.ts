import { located } from "../../base/system/which.ts";
import { tailKeeper } from "../../base/text/tail.ts";
import type { Settings } from "../../config/options.ts";
import { VERSION } from "../../config/version.ts";
import type { Place } from "../../core/place.ts";
import type { Run } from "../../core/runs/run.ts";
import type { Agent, Job, Login, Resume } from "../../engine/ports/agent.ts";
import type { Needs } from "../../engine/ports/sandbox.ts";
import type { Tools } from "../../engine/tools.ts";
import { approverFor } from "./approvals.ts";
import { commitAttribution, inheritedChoices, operatorSettings } from "./claude_config.ts";
import { claudeSettingsFile } from "./claude_home.ts";
import { type ClaudeNeeds, claudeNeeds, type NeedsOf } from "./claude_needs.ts";
import { costOf, priceOf } from "./claude_spend.ts";
import { loginIn } from "./claude_status.ts";
import { endingOf } from "./ending.ts";
import { nothingObserved, observe, ownCost, type Stream } from "./events.ts";
import { openInput, userMessage } from "./input.ts";
import { agentEnv, claudeArgv, type Paths, sourceFlags, toolFlags } from "./invocation.ts";
import { pluginFolder, withPlugin } from "./plugin.ts";
import type { ProjectSetup } from "./project_setup.ts";
import { isBuiltIn } from "./skills.ts";
import { resumption, runWatched } from "./watched_process.ts";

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
    name: "claude",
    run: (job, resume) => runClaude(host, needsOf, job, resume),
    commandLine: (task, place) => claudeArgv(settings, task, pathsOf(place, host)),
    checkLogin: (place) => checkLogin(host, place, needsOf(place)),
    handOver(place, session) {
      const needs = withProject(needsOf(place), host);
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

function withProject(needs: Needs, { state, project }: Host): Needs {
  const own = [project?.plugin, project?.mcp?.file].filter((path) => path !== undefined);
  return withPlugin({ ...needs, read: [...needs.read ?? [], ...own] }, state);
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

/** The exit code of a process that SIGTERM ended. */
const TERMINATED = 143;
const LOGIN_LIMIT = 60_000;

async function runClaude(host: Host, needsOf: NeedsOf, job: Job, resume?: Resume): Promise<Run> {
  const { settings } = host;
  // From the workspace, a relative path would name one of the agent's files.
  const argv = claudeArgv(settings, job, pathsOf(job.place, host), resume?.session).with(0, located(settings.claude));
  const first = resume
    ? userMessage([...job.inbox?.messages ?? [], resumption(resume, "through StructuredOutput")])
    : userMessage([job.brief, ...attributionFor(job), `/${job.skill} ${job.argument}`.trim()], job.images);
  using input = openInput(first, job.inbox, approverFor(settings, job.place.workspace));

  const seen = nothingObserved();
  const { exit, metered, times } = await runWatched(host, job, {
    argv,
    env: { ...job.env, ...agentEnv(settings, job) },
    stdin: input.stream,
    priceOf,
    needs: (onUsage) => withProject(needsOf(job.place, onUsage), host),
  }, (line) => {
    input.hear(line);
    const news = observe(seen, line);
    if (news) job.onNews?.(news, seen);
    return news?.kind === "started" && !hasSkill(seen, job.skill) ? "no_skill" : undefined;
  });
  const ending = endingOf(seen, { ...exit, code: exit.code ?? TERMINATED, resumed: resume !== undefined });
  const cost = costOf(metered, ownCost(seen, resume?.totalCost ?? 0), seen);
  return { ending, seen, cost, exitCode: exit.code, resumedFrom: resume?.session, ...times };
}

/** Claude Code sends an unknown slash command to the model as plain text, and calls that a success. */
function hasSkill({ init }: Stream, skill: string): boolean {
  return init!.skills.includes(skill) && (!skill.startsWith("polako:") || init!.pluginVersion === VERSION);
}

function attributionFor({ skill, readOnly }: Job): string[] {
  const lines = isBuiltIn(skill) && !readOnly && commitAttribution(operatorSettings());
  return lines ? [`Unless the project's instructions say otherwise, end each commit message with:\n${lines}`] : [];
}
