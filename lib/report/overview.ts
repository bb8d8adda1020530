import { clock } from "../base/clock.ts";
import { slug } from "../core/address.ts";
import type { Tally } from "../commands/shift/ledger.ts";
import type { Shift } from "../commands/shift/shift.ts";

/** What the report of a `drain` and of a `batch` both open with. */
export interface Overview extends Tally {
  repo: string;
  shift: string;
  /** Why. */
  ended: string;
  elapsed: number;
}

export function overviewOf(shift: Shift, ended: string, tallies: readonly Tally[]): Overview {
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0);
  return {
    repo: slug(shift.repo),
    shift: shift.id,
    ended,
    elapsed: clock.now() - shift.started,
    runs: sum("runs"),
    cost: sum("cost"),
    unknown: sum("unknown"),
    time: sum("time"),
  };
}
