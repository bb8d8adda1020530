import { allToTheirEnd } from "../../base/system/turns.ts";
import { print, printJson } from "../../base/terminal.ts";
import { describeQueue, queueOf } from "../../core/backlog/queue.ts";
import { Loop, type LoopOptions } from "../../engine/loop/loop.ts";
import { confirmedSchedule } from "../../engine/loop/observe.ts";
import { proveBase, provePush } from "../../engine/workspace/base.ts";
import { renderSummary, summarize } from "../../report/summary.ts";
import type { Project } from "../shift/project.ts";
import { toTheEnd } from "../shift/run.ts";
import { createLabels, showOpening, startShift } from "../shift/shift.ts";
import { PACE } from "./preview.ts";

export async function runDrain(project: Project): Promise<void> {
  const { settings, snapshot, observer } = project;
  await using shift = await startShift(project, () => confirmedSchedule(observer, snapshot, settings));
  const { reporter } = shift;
  showOpening(shift, "drain", { queue: describeQueue(queueOf(snapshot, settings)), pace: PACE });
  const loop = new Loop(shift.tools, snapshot, { toolsFor: shift.toolsFor, beforeWork: prover() });
  await toTheEnd(reporter, () => createLabels(shift).then(() => loop.run()), (reason) => {
    const summary = summarize(reporter, loop.snapshot, loop.tools.settings, reason);
    reporter.log.record(renderSummary(summary));
    if (settings.json) printJson(summary);
    else print(...renderSummary(summary));
  });
}

/** All is proved before the first paid run. */
function prover(): LoopOptions["beforeWork"] {
  let isProven = false;
  return async (tools, _step, base) => {
    if (!isProven) await allToTheirEnd([provePush(tools, base), proveBase(tools, base)]);
    isProven = true;
  };
}
