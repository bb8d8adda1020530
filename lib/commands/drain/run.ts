import { describeQueue, queueOf } from "../../core/backlog/queue.ts";
import { print, printJson } from "../../base/terminal.ts";
import { opening } from "../../report/opening.ts";
import type { Project } from "../shift/project.ts";
import { toTheEnd } from "../shift/run.ts";
import { createLabels, startShift } from "../shift/shift.ts";
import { Drain } from "./drain.ts";
import { PACE } from "./preview.ts";
import { renderSummary, summarize } from "./summary.ts";

export async function runDrain(project: Project): Promise<void> {
  const { settings, snapshot } = project;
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
