/** The rows about this machine: its tools, the sandbox, and the gate as it runs here. */
import { seededPaths } from "../../adapters/git/seed.ts";
import { isLoginProblem, probe } from "../../adapters/sandbox/probe.ts";
import { startReaper } from "../../adapters/sandbox/reaper.ts";
import { run } from "../../base/system/process.ts";
import { which } from "../../base/system/which.ts";
import { say, styled } from "../../base/terminal.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines } from "../../base/text/tail.ts";
import { shortSha } from "../../base/text/words.ts";
import type { Settings } from "../../config/options.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { type CommandResult, type Commands, commandsOf } from "../../core/project/commands.ts";
import { Meter } from "../../core/runs/meter.ts";
import { gateQueue } from "../../engine/tools.ts";
import { gateBase } from "../../engine/workspace/base.ts";
import { Reporter } from "../../report/reporter.ts";
import { tryLock } from "../shift/lock.ts";
import { toolProblems } from "../shift/preflight.ts";
import { baseOf, type Project } from "../shift/project.ts";
import { claudeToProbe } from "../shift/sandbox_problems.ts";
import { gitOf, sandboxOf } from "../shift/wiring.ts";
import { tipOf } from "./facts.ts";
import { advice, missing, ok, type Row, unknown } from "./row.ts";

/** The first git that takes its settings from the environment, as polako gives them. */
const OLDEST_GIT = "2.31";

export async function toolRows(settings: Settings): Promise<Row[]> {
  const [git, gh, claude] = await Promise.all(["git", "gh", settings.claude].map(versionOf));
  const isOld = git !== undefined && git.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0;
  const problems = [
    !git && "git is not installed.\nInstall it from https://git-scm.com.",
    isOld && `git ${git} is too old.\nInstall ${OLDEST_GIT} or later.`,
    !gh && "gh is not installed.\nInstall it from https://cli.github.com, then run gh auth login.",
    ...toolProblems(settings),
  ].flatMap((problem) => problem ? [missing("tools", problem)] : []);
  const found = [`git ${git}`, `gh ${gh}`, ...(claude ? [`Claude Code ${claude}`] : [])];
  return problems.length > 0 ? problems : [ok("tools", found.join(", "))];
}

async function versionOf(program: string): Promise<string | undefined> {
  const path = which(program);
  if (!path) return undefined;
  const { stdout } = await run({ argv: [path, "--version"], limit: 30_000 });
  return /\d+(\.\d+)+/.exec(stdout)?.[0] ?? "of an unknown version";
}

/** Probes the sandbox and the model's login, then proves the gate behind them. */
export async function workspaceRows(project: Project): Promise<Row[]> {
  const { settings, checkout, state } = project;
  const claude = claudeToProbe(settings);
  const { problems, billing } = await probe(sandboxOf(project), { checkout, state, claude });
  const { login = [], sandbox = [] } = Object.groupBy(
    problems,
    (problem) => isLoginProblem(problem) ? "login" : "sandbox",
  );
  const holds = settings.unconfined
    ? advice("sandbox", "Off (--unconfined): the agent can reach all that you can.\nUse that only inside a container.")
    : ok("sandbox", "no GitHub login inside, and the checkout cannot be written");
  const confinement = sandbox.length > 0 ? sandbox.map((problem) => missing("sandbox", problem)) : [holds];
  return [
    ...confinement,
    ...(billing ? [ok("model", billing)] : login.map((problem) => missing("model", problem))),
    await gateRow(project, { hasSandbox: sandbox.length === 0 }),
  ];
}

async function gateRow(project: Project, { hasSandbox }: { hasSandbox: boolean }): Promise<Row> {
  const { repo, state } = project;
  const commands = commandsOf(project, repo.files);
  const { setup, verify, origins } = commands;
  const none = advice(
    "gate",
    "None is set or can be inferred, so nothing local would prove a change.\n" +
      "Pass --verify 'COMMAND', or have Claude Code work one out with /polako:setup.",
  );
  const name = baseOf(project);
  const commit = await tipOf(project, name);
  if (!commit) return missing("gate", `origin has no branch ${name}.\nPush it, or correct --base.`);
  if (!setup && !verify) return none;
  const untried = `${verify ?? setup} was not tried`;
  if (!hasSandbox) {
    return unknown("gate", `${untried}, as it has to run in the sandbox.\nFix that, and run setup again.`);
  }
  using lock = tryLock(state);
  if (!lock) return unknown("gate", `${untried}, as a shift is running here.\nRun setup again when it has ended.`);

  say(styled("dim", `Trying ${oneLine(verify ?? setup!)} in a fresh workspace.`));
  await using _reaper = await startReaper(state);
  const { failure, took } = await tryGate(project, { name, commit }, commands);
  const where = `${name} at ${shortSha(commit)}`;
  if (failure) return failedRow(failure, where);
  if (!verify) return none;
  return {
    ...ok("gate", `${verify} passes on ${where} in ${formatDuration(took)} (${origins.verify})`),
    notes: setup ? [`after ${setup} (${origins.setup})`] : undefined,
  };
}

async function tryGate(
  project: Project,
  base: Base,
  commands: Commands,
): Promise<{ failure?: CommandResult; took: number }> {
  const settings = { ...project.settings, log: "off", verbose: false };
  await using reporter = new Reporter(settings, project.repo, new Meter(settings));
  const sandbox = sandboxOf(project);
  const git = gitOf(project, sandbox, await seededPaths(project.checkout, settings.seed));
  const tools = { settings, sandbox, git, commands, emit: reporter.emit, transcript: reporter.log.sink };
  const started = performance.now();
  const failure = await gateBase({ ...tools, gates: gateQueue(settings) }, base);
  return { failure, took: performance.now() - started };
}

function failedRow({ name, command, how, tail, hint }: CommandResult, where: string): Row {
  const fix = hint ??
    "Pass the right commands with --setup and --verify, or have Claude Code work them out with /polako:setup.";
  return {
    // A command may have several lines, which `missing` would take for the fix.
    ...missing("gate", `\n${fix}`),
    detail: `${name === "gate" ? command : `${name} (${command})`} ${how} on ${where}, in a fresh workspace.`,
    notes: tail.trim() ? lastLines(tail, 15).split("\n").map((line) => `│ ${line}`) : undefined,
  };
}
