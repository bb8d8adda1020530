import { styled } from "../../base/terminal.ts";
import type { Done } from "../../core/schedule/schedule.ts";
import type { Loop } from "../../engine/loop/loop.ts";
import type { Reporter } from "../../report/reporter.ts";
import { describeResults } from "./render.ts";
import { rowsOf } from "./report.ts";

/** Runs a batch with its progress at the top of the board. */
export function runBatch(loop: Loop, { board, ledger }: Reporter): Promise<Done> {
  board.heading = () => [styled("dim", describeResults(rowsOf(loop, ledger)).replace("unfinished", "to do"))];
  return loop.run().finally(() => board.heading = () => []);
}
