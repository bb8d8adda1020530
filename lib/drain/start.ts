import { queueOf } from "../backlog/queue.ts";
import type { Invocation } from "../cli/args.ts";
import { print, printJson, warn } from "../cli/terminal.ts";
import { describeQueue, opening } from "../report/opening.ts";
import { gateProblems, preflight } from "../shift/preflight.ts";
import { configDrift } from "../shift/project.ts";
import { toTheEnd } from "../shift/run.ts";
import { createLabels, startShift } from "../shift/shift.ts";
import { Drain } from "./drain.ts";
import { PACE, preview } from "./preview.ts";
import { renderSummary, summarize } from "./summary.ts";

export async function startDrain(invocation: Invocation): Promise<void> {
  const project = await preflight(invocation, ({ repo, settings }) => gateProblems(repo, settings));
  const { settings, snapshot } = project;
  const drift = configDrift(project);
  if (drift) warn(drift);
  if (settings.dryRun) return await preview(project);

  await using shift = await startShift(project, () => project.observer.next(snapshot, settings));
  const more = {
    billing: shift.billing,
    queue: describeQueue(queueOf(snapshot, settings)),
    log: shift.log.file,
    pace: PACE,
  };
  shift.log.show(opening("drain", shift, shift.commands, more));
  const drain = new Drain(shift, snapshot);
  await toTheEnd(shift, () => createLabels(shift).then(() => drain.run()), (reason) => {
    const summary = summarize(shift, drain.snapshot, reason);
    shift.log.record(renderSummary(summary));
    if (settings.json) printJson(summary);
    else print(...renderSummary(summary));
  });
}
