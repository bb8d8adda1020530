import { styled } from "../../base/terminal.ts";
import type { Batch } from "./batch.ts";
import { describeResults } from "./render.ts";
import { rowsOf } from "./report.ts";

/** Runs a batch with its progress at the top of the board. */
export function runOnBoard(batch: Batch): Promise<void> {
  const { board } = batch.shift;
  board.heading = () => [styled("dim", describeResults(rowsOf(batch)).replace("unfinished", "to do"))];
  return batch.run().finally(() => board.heading = () => []);
}
