import { clock } from "../base/clock.ts";
import type { Tally } from "../core/runs/run.ts";
import type { Reporter } from "./reporter.ts";

/** What the report of a `drain` and of a `batch` both open with. */
export interface Overview extends Tally {
  repo: string;
  shift: string;
  /** Why. */
  ended: string;
  elapsed: number;
}

export function overviewOf({ repo, id, started }: Reporter, ended: string, tallies: readonly Tally[]): Overview {
  return { repo, shift: id, ended, elapsed: clock.now() - started, ...sumOf(tallies) };
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0);
  return { runs: sum("runs"), cost: sum("cost"), unknown: sum("unknown"), time: sum("time") };
}
