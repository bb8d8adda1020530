import { sameName } from "../../base/text/words.ts";
import { IN_PROGRESS } from "../backlog/labels.ts";
import { type Policy, pullOf } from "../backlog/policy.ts";
import type { Snapshot } from "../backlog/snapshot.ts";
import type { Step } from "../backlog/steps.ts";

/** How long GitHub may take to show a write before the step is tried again. */
const LAG = 120_000;

/** The steps lately taken. Every step changes what it was decided from, so the same one again means a stale read. */
export class RecentSteps {
  readonly #taken = new Map<string, number>();

  /** How long ago the step with this key was taken, if that is recent. */
  ageOf(key: string, now: number): number | undefined {
    for (const [other, at] of this.#taken) if (now - at > LAG) this.#taken.delete(other);
    const at = this.#taken.get(key);
    return at === undefined ? undefined : now - at;
  }

  add(key: string, now: number): void {
    this.#taken.set(key, now);
  }
}

/** The same for the same step on the same state. */
export function stepKey({ kind, issue }: Step, snapshot: Snapshot, policy: Policy): string {
  const pull = pullOf(issue.number, snapshot, policy);
  const threads = [snapshot.threads.get(issue.number), pull && snapshot.pullDetails.get(pull.number)];
  const said = threads.map((thread) => thread?.comments.length);
  // A step's own label comes and goes, and does not show that GitHub has caught up.
  const labels = issue.labels.filter((label) => !sameName(label, IN_PROGRESS));
  const event = issue.events.findLast(({ label = "" }) => !sameName(label, IN_PROGRESS));
  return JSON.stringify([kind, issue.number, labels, event?.at, pull?.number, pull?.head, said]);
}
