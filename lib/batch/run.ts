/** What `batch` and `app` both need to run one. */
import { styled } from "../cli/terminal.ts";
import { inheritedChoices } from "../confine/claude_home.ts";
import type { Commands } from "../shift/commands.ts";
import type { Batch } from "./batch.ts";
import { describeResults } from "./render.ts";
import { rowsOf } from "./report.ts";
import type { Defaults } from "./terms.ts";

export function defaultsOf({ verify }: Commands): Defaults {
  return { gate: verify, inherited: inheritedChoices() };
}

/** Runs a batch with its progress at the top of the board. */
export function runOnBoard(batch: Batch): Promise<void> {
  const { board } = batch.shift;
  board.heading = () => [styled("dim", describeResults(rowsOf(batch)).replace("unfinished", "to do"))];
  return batch.run().finally(() => board.heading = () => []);
}
