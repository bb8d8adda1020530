import type { Step } from "./decide.ts";
import { type Policy, pullOf } from "./policy.ts";
import type { Snapshot } from "./snapshot.ts";

/** How long GitHub may take to show a write before the step is tried again. */
const LAG = 120_000;

/** The steps lately taken. Every step changes what it was decided from, so the same one again means a stale read. */
export class Echoes {
  readonly #taken = new Map<string, number>();

  constructor(readonly policy: Policy) {}

  /** How long ago this very step was taken on this very state, if that is recent. */
  ageOf(step: Step, snapshot: Snapshot, now: number): number | undefined {
    for (const [key, at] of this.#taken) if (now - at > LAG) this.#taken.delete(key);
    const at = this.#taken.get(this.#key(step, snapshot));
    return at === undefined ? undefined : now - at;
  }

  add(step: Step, snapshot: Snapshot, now: number): void {
    this.#taken.set(this.#key(step, snapshot), now);
  }

  #key({ kind, issue }: Step, snapshot: Snapshot): string {
    const pull = pullOf(issue.number, snapshot, this.policy);
    const threads = [snapshot.threads.get(issue.number), pull && snapshot.pullDetails.get(pull.number)];
    const said = threads.map((thread) => thread?.comments.length);
    return JSON.stringify([kind, issue.number, issue.labels, issue.events.at(-1)?.at, pull?.number, pull?.head, said]);
  }
}
