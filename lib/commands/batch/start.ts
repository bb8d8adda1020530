import { gateProblems } from "../../core/backlog/problems.ts";
import type { Invocation } from "../../config/args.ts";
import { print, printJson, say, warn } from "../../base/terminal.ts";
import { issueNumber } from "../../config/value.ts";
import { opening } from "../../report/opening.ts";
import { commandsOf } from "../../core/project/commands.ts";
import { preflight } from "../shift/preflight.ts";
import { baseName, configDrift } from "../shift/project.ts";
import { usage } from "../../base/stop.ts";
import { defaultsOf } from "./defaults.ts";
import { jobsOf } from "./jobs.ts";
import { completeFor } from "./observe.ts";
import { planBatch, select } from "../../core/batch/plan.ts";
import { previewOf, renderPreview } from "./preview.ts";

export async function startBatch(invocation: Invocation): Promise<void> {
  const named = issuesNamed(invocation.operands);
  // A bad --jobs is refused before anything is read.
  jobsOf(invocation.flags.jobs ?? "1");
  const project = await preflight(
    invocation,
    ({ repo, settings }) => named.length > 0 ? [] : gateProblems(repo, settings),
  );
  const { settings, snapshot } = project;
  const jobs = jobsOf(settings.jobs);
  const drift = configDrift(project);
  if (drift) warn(drift);
  const commands = commandsOf(project, project.repo.files);
  const defaults = defaultsOf(commands);
  const request = { numbers: select(snapshot, settings, named), policy: settings, ungated: settings.ungated };
  const plan = planBatch(await completeFor(project, snapshot, request), request);
  const preview = previewOf(plan, snapshot, settings, baseName(project), defaults);
  if (settings.dryRun) {
    say(...opening("batch", project, commands, {}));
    return settings.json ? printJson(preview) : print(...renderPreview(preview));
  }

  // A dry run loads nothing that only a shift needs.
  await (await import("./night.ts")).runNight(project, { numbers: request.numbers, jobs, defaults, preview });
}

function issuesNamed(operands: readonly string[]): number[] {
  return operands.flatMap((word) => word.split(",").filter(Boolean)).map((word) => {
    const number = issueNumber(word);
    if (!number) throw usage(`polako batch takes issue numbers, such as 12 15, and got ${JSON.stringify(word)}.`);
    return number;
  });
}
