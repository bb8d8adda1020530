/** What a repair is told of failing checks. */
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { clip } from "../../base/text/words.ts";
import type { Check } from "../backlog/snapshot.ts";
import type { FailedCheck } from "../backlog/tend.ts";
import { differences } from "../runs/excerpt.ts";
import { fenced } from "../trust/markdown.ts";

/** Each log is a download of its own. */
export const MAX_LOGS = 5;
const MAX_NAMED = 50;

/** One job of each matrix comes before a second of any. GitHub names them `test (20, ubuntu)`. */
export function mostTellingFirst(failing: readonly Check[]): Check[] {
  const matrices = Map.groupBy(failing, ({ name }) => name.replace(/\(.*|[\d.]+/g, ""));
  return [...matrices.values()].flatMap((jobs) => jobs.map((check, rank) => ({ check, rank })))
    .sort((a, b) => a.rank - b.rank).map(({ check }) => check);
}

export function checksTask(failing: readonly FailedCheck[]): string {
  const describe = ({ name, state, step, summary, log }: FailedCheck, index: number): string => {
    const output = log && withoutRepeats(log, failing.slice(0, index));
    return lines(
      `Check: ${name} (${state.toLowerCase()})`,
      step && `Failing step: ${step}`,
      clip(summary, 1_000),
      output,
    );
  };
  return paragraphs(
    "## To repair: failing checks",
    ...failing.slice(0, MAX_NAMED).map(describe).map((text) => fenced(text)),
  );
}

function withoutRepeats(log: string, earlier: readonly FailedCheck[]): string {
  for (const other of earlier) {
    const own = other.log && differences(log, other.log);
    if (own) {
      return lines(`Its output is that of ${other.name}${own.length > 0 ? ", but for these lines:" : "."}`, ...own);
    }
  }
  return log;
}
