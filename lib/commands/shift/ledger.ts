import type { Run } from "../../adapters/agents/run.ts";
import type { Park } from "../../core/wording/parks.ts";
import type { Issue, Pull } from "../../core/backlog/snapshot.ts";

/** What a step made of an issue. */
export type Outcome =
  /** `draft` says why it is one. It is `proven` if a gate that ran tests passed on it. */
  | { kind: "opened"; pull: Pull; draft?: string; proven: boolean }
  | { kind: "repaired"; pull: Pull; proven: boolean }
  /** Feedback was answered, or a repair failed, and nothing was pushed. */
  | { kind: "unchanged"; pull: Pull }
  | { kind: "asked" }
  | { kind: "parked"; park: Park; workspace?: string; resume?: string }
  /** The base had it already, or with `by`, a blocker's branch has. */
  | { kind: "already_done"; commit: string; by?: number }
  | { kind: "merged"; pull: Pull }
  /** A container whose children are all closed. */
  | { kind: "finished" }
  /** Someone else moved its branch first. */
  | { kind: "overtaken" }
  /** Its blockers' branches conflict in these files. */
  | { kind: "tangled"; files: string[] }
  | { kind: "interrupted"; workspace: string; resume?: string };

/** Sums over runs. `cost` holds what was reported; `unknown` counts the runs that reported nothing. */
export interface Tally {
  runs: number;
  cost: number;
  unknown: number;
  time: number;
}

/** One issue's part in a shift. */
export interface Entry extends Tally {
  number: number;
  title: string;
  outcome?: Outcome;
  pull?: Pull;
  attempts: number;
  models: string[];
  subagents: number;
  peakContext: number;
  decisions: string[];
  weekAtPickup?: number;
}

export const NOTHING: Tally = { runs: 0, cost: 0, unknown: 0, time: 0 };

export function tallied(tally: Tally, { cost, started, ended }: Run): Tally {
  const unknown = tally.unknown + Number(cost === undefined);
  return { runs: tally.runs + 1, cost: tally.cost + (cost ?? 0), unknown, time: tally.time + ended - started };
}

/** What a shift did, by issue. Every report is made from this. */
export class Ledger {
  readonly entries = new Map<number, Entry>();

  of({ number, title }: Pick<Issue, "number" | "title">): Entry {
    let entry = this.entries.get(number);
    if (!entry) {
      entry = { number, title, ...NOTHING, attempts: 0, models: [], subagents: 0, peakContext: 0, decisions: [] };
      this.entries.set(number, entry);
    }
    return entry;
  }

  addRun(issue: Pick<Issue, "number" | "title">, run: Run): void {
    const entry = this.of(issue);
    Object.assign(entry, tallied(entry, run), {
      models: [...new Set([...entry.models, ...run.seen.models])],
      subagents: entry.subagents + run.seen.subagents,
      peakContext: Math.max(entry.peakContext, run.seen.peakContext),
    });
  }

  note<T extends Outcome>(issue: Pick<Issue, "number" | "title">, outcome: T): T {
    const entry = this.of(issue);
    entry.outcome = outcome;
    if ("pull" in outcome) entry.pull = { ...outcome.pull, body: undefined };
    return outcome;
  }
}
