import { claudeArgv } from "../../adapters/agents/invocation.ts";
import { pluginFolder } from "../../adapters/agents/plugin.ts";
import { claudeSettingsFile } from "../../adapters/sandbox/place.ts";
import { print, printJson, say, warn } from "../../base/terminal.ts";
import { oneLine } from "../../base/text/printable.ts";
import { shellLine } from "../../base/text/shell.ts";
import { describeAction, type Step } from "../../core/backlog/decide.ts";
import { accessProblems, gateProblems } from "../../core/backlog/problems.ts";
import { cyclesIn, describeCycle, describeQueue, queueOf } from "../../core/backlog/queue.ts";
import { placeOf, workspaceName } from "../../core/place.ts";
import { commandsOf } from "../../core/project/commands.ts";
import { implementChoices, repairChoices, taskOf } from "../../core/runs/task.ts";
import { opening } from "../../report/opening.ts";
import { toolProblems } from "../shift/preflight.ts";
import type { Project } from "../shift/project.ts";

export const PACE = "opens one pull request and waits for its merge; batch is for a night";

/** `--dry-run`: drain's own decision and the command that it would start, with nothing written anywhere. */
export async function preview(project: Project): Promise<void> {
  const { settings, snapshot } = project;
  const action = await project.observer.preview(snapshot, settings);
  const queue = queueOf(snapshot, settings);
  const commands = commandsOf(project, snapshot.repo.files);
  say(...opening("drain", project, commands, { queue: describeQueue(queue), pace: PACE }));
  const gate = gateProblems(snapshot.repo, { ...settings, dryRun: false });
  for (const problem of [...gate, ...accessProblems(snapshot.repo), ...toolProblems(settings)]) {
    warn(`A real run would refuse: ${problem.replaceAll("\n", "\n  ")}`);
  }
  for (const cycle of cyclesIn(queue)) warn(describeCycle(cycle));

  const run = action.kind === "attempt" || action.kind === "repair" ? runFor(project, action) : undefined;
  const issue = "issue" in action ? action.issue : undefined;
  if (settings.json) {
    const standings = [...queue].map(([{ number }, { kind }]) => ({ number, standing: kind }));
    return printJson({
      action: action.kind,
      issue: issue?.number,
      reason: action.reason,
      gate: commands.verify,
      ...run,
      queue: standings,
    });
  }
  print(`Next: ${describeAction(action)}${issue ? ` (${oneLine(issue.title)})` : ""}`);
  if (run) print(`In ${run.workspace}, with the brief and ${run.prompt} as its input:`, `  ${shellLine(run.argv)}`);
}

/** Where the agent would run for a step, and how it would be started. */
function runFor(
  { settings, snapshot, state }: Project,
  { kind, issue }: Step,
): { workspace: string; argv: string[]; prompt: string } {
  const place = placeOf(state, workspaceName(issue.number));
  const choices = (kind === "repair" ? repairChoices : implementChoices)(issue, snapshot, settings);
  const task = taskOf(settings, { issue, brief: "", ...choices });
  const paths = { workspace: place.workspace, plugin: pluginFolder(state), settings: claudeSettingsFile(place) };
  const argv = settings.buildCmd ? ["sh", "-c", settings.buildCmd] : claudeArgv(settings, task, paths);
  return { workspace: place.workspace, argv, prompt: `/${task.skill} ${task.argument}` };
}
