import { clock } from "../base/clock.ts";
import { sumOf, type Tally } from "../core/runs/run.ts";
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
