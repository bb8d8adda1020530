import { claudeArgv } from "../agent/invocation.ts";
import { pluginFolder } from "../agent/plugin.ts";
import { taskOf } from "../attempt/agent_turn.ts";
import { implementSkill } from "../attempt/implement.ts";
import { workspaceOf } from "../attempt/reopen.ts";
import { REPAIR_SKILL, repairChoices } from "../attempt/repair.ts";
import { cyclesIn, describeAction, queueOf } from "../backlog/decide.ts";
import { choose } from "../backlog/model_choice.ts";
import { print, printJson, say, warn } from "../cli/terminal.ts";
import { claudeSettingsFile } from "../confine/claude_home.ts";
import { describeQueue, opening } from "../report/opening.ts";
import { commandsOf } from "../shift/commands.ts";
import { accessProblems, gateProblems, toolProblems } from "../shift/preflight.ts";
import type { Project } from "../shift/project.ts";
import { yardOf } from "../shift/shift.ts";
import { oneLine } from "../text/printable.ts";
import { shellLine } from "../text/shell.ts";
import { numbers } from "../text/words.ts";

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
  for (const cycle of cyclesIn(queue)) warn(`${numbers(cycle)} block each other in a cycle. Remove one of the links.`);

  let run: { workspace: string; argv: string[]; prompt: string } | undefined;
  if (action.kind === "attempt" || action.kind === "repair") {
    const { issue } = action;
    const { place } = workspaceOf({ ...yardOf(project), policy: settings }, issue.number);
    const choices = action.kind === "repair" ? { skill: REPAIR_SKILL, ...repairChoices(issue, snapshot, settings) } : {
      skill: implementSkill(settings),
      model: choose("model", issue, snapshot, settings.model),
      effort: choose("effort", issue, snapshot, settings.effort),
    };
    const task = taskOf(settings, { issue, brief: "", ...choices });
    const paths = {
      workspace: place.workspace,
      plugin: pluginFolder(project.state),
      settings: claudeSettingsFile(place),
    };
    const argv = settings.buildCmd ? ["sh", "-c", settings.buildCmd] : claudeArgv(settings, task, paths);
    run = { workspace: place.workspace, argv, prompt: `/${task.skill} ${task.argument}` };
  }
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
