/** Finds a setup and a gate that pass, by running them in the sandbox. */
import { seededPaths } from "../../adapters/git/seed.ts";
import { startReaper } from "../../adapters/sandbox/reaper.ts";
import { say, styled } from "../../base/terminal.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { lines } from "../../base/text/paragraphs.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines } from "../../base/text/tail.ts";
import { shortSha } from "../../base/text/words.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { type CommandResult, type Commands, commandsOf } from "../../core/project/commands.ts";
import { Meter } from "../../core/runs/meter.ts";
import { GateQueue } from "../../engine/gate_queue.ts";
import { gateBase } from "../../engine/workspace/base.ts";
import { Reporter } from "../../report/reporter.ts";
import { tryLock } from "../shift/lock.ts";
import { baseOf, type Project } from "../shift/project.ts";
import { gitOf, projectSandbox } from "../shift/wiring.ts";
import type { Draft } from "./draft.ts";
import { tipOf } from "./facts.ts";
import { advice, missing, ok, type Row, unknown } from "./row.ts";

const NONE = advice(
  "gate",
  "None is set or can be inferred, so nothing local would prove a change.\n" +
    "Pass --verify 'COMMAND', or have Claude Code work one out with /polako:setup.",
);

/** The first of the drafts that passes. Failing that it is the last and plainest, without what was seen to fail. */
export async function chooseGate(
  project: Project,
  drafts: readonly Draft[],
  { hasSandbox }: { hasSandbox: boolean },
): Promise<{ draft: Draft; row: Row }> {
  const commandsIn = (draft: Draft): Commands => commandsOf(draft, project.repo.files);
  const plainest = drafts.at(-1)!;
  const untried = (row: Row): { draft: Draft; row: Row } => ({ draft: plainest, row });
  const name = baseOf({ ...project, ...plainest });
  const commit = await tipOf(project, name);
  if (!commit) return untried(missing("gate", `origin has no branch ${name}.\nPush it, or correct --base.`));
  const candidates = drafts.filter((draft) => commandsIn(draft).setup || commandsIn(draft).verify);
  if (candidates.length === 0) return untried(NONE);
  const { setup, verify } = commandsIn(candidates.at(-1)!);
  const hindered = (why: string): Row => unknown("gate", `${verify ?? setup} was not tried, as ${why}`);
  if (!hasSandbox) return untried(hindered("it has to run in the sandbox.\nFix that, and run setup again."));
  const lock = tryLock(project.state);
  if (!lock) return untried(hindered("a shift is running here.\nRun setup again when it has ended."));

  using _lock = lock;
  await using reaper = await startReaper(project.state);
  const where = `${name} at ${shortSha(commit)}`;
  const failures: CommandResult[] = [];
  for (const draft of candidates) {
    const { setup, verify, origins } = commandsIn(draft);
    if (failures.some(({ name, command }) => name === "setup" && command === setup)) continue;
    say(styled("dim", `Trying ${oneLine(verify ?? setup!)} in a fresh workspace.`));
    const { failure, took, warnings } = await tryGate({ ...project, ...draft }, { name, commit }, reaper.mark);
    if (failure) failures.push({ ...failure, hint: lines(...warnings, failure.hint) || undefined });
    else if (verify) {
      const notes = [...setup ? [`after ${setup} (${origins.setup})`] : [], ...failures.map(passedOver), ...warnings];
      const row = ok("gate", `${verify} passes on ${where} in ${formatDuration(took)} (${origins.verify})`);
      return { draft, row: { ...row, notes: notes.length > 0 ? notes : undefined } };
    }
  }
  if (failures.length === 0) return untried(NONE);
  const row = failedRow(failures.at(-1)!, where);
  const isSetupRed = failures.some(({ name, command }) => name === "setup" && command === plainest.config.setup);
  const config = { ...plainest.config, verify: undefined, ...isSetupRed && { setup: undefined } };
  return {
    draft: { ...plainest, config },
    row: { ...row, notes: [...row.notes ?? [], ...failures.slice(0, -1).map(passedOver)] },
  };
}

function passedOver({ command, how, hint }: CommandResult): string {
  return oneLine(`not ${command}, which ${how}. ${hint ?? ""}`);
}

async function tryGate(
  project: Project,
  base: Base,
  mark: Record<string, string>,
): Promise<{ failure?: CommandResult; took: number; warnings: string[] }> {
  const settings = { ...project.settings, log: "off", verbose: false };
  await using reporter = new Reporter(settings, project.repo, new Meter(settings));
  const warnings: string[] = [];
  const sandbox = projectSandbox(project, { mark, warn: (text) => warnings.push(text) });
  const git = gitOf(project, sandbox, await seededPaths(project.checkout, settings.seed));
  const commands = commandsOf(project, project.repo.files);
  const tools = { settings, sandbox, git, commands, emit: reporter.emit, transcript: reporter.log.sink };
  const started = performance.now();
  const failure = await gateBase({ ...tools, gates: new GateQueue(project) }, base);
  return { failure, took: performance.now() - started, warnings };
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
