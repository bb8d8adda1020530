import type { Outcome } from "../core/attempt/outcome.ts";
import type { Issue, Pull } from "../core/backlog/snapshot.ts";
import { NO_RUNS, tallied, type Tally } from "../core/runs/run.ts";
import type { Event } from "../engine/events.ts";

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
}

/** These outcomes leave an issue as it was. */
const SAY_NOTHING: Outcome["kind"][] = ["red_base", "outdated", "rerun"];

/** What a shift did, by issue. Every report is made from this. */
export class Ledger {
  readonly entries = new Map<number, Entry>();

  of({ number, title }: Pick<Issue, "number" | "title">): Entry {
    let entry = this.entries.get(number);
    if (!entry) {
      entry = { number, title, ...NO_RUNS, attempts: 0, models: [], subagents: 0, peakContext: 0, decisions: [] };
      this.entries.set(number, entry);
    }
    return entry;
  }

  hear(event: Event): void {
    if (!("issue" in event) || !event.issue) return;
    const entry = this.of(event.issue);
    if (event.kind === "run_ended") {
      const { models, subagents, peakContext } = event.run.seen;
      Object.assign(entry, tallied(entry, event.run), {
        models: [...new Set([...entry.models, ...models])],
        subagents: entry.subagents + subagents,
        peakContext: Math.max(entry.peakContext, peakContext),
      });
    }
    if (event.kind === "attempt_assessed") {
      entry.attempts++;
      entry.decisions.push(...event.verdict?.decisions ?? []);
    }
    if (event.kind === "merge_noticed") entry.outcome = { kind: "merged", pull: withoutBody(event.pull), reason: "" };
    if (event.kind === "step_ended" && !SAY_NOTHING.includes(event.outcome.kind)) entry.outcome = event.outcome;
    const { pull } = {
      pull: undefined,
      ...event.kind === "step_ended" ? event.outcome : event.kind === "picked_up" ? event.repair : event,
    };
    if (pull) entry.pull = withoutBody(pull);
  }
}

/** A long shift would otherwise hold every description. */
function withoutBody(pull: Pull): Pull {
  return { ...pull, body: undefined };
}
