import { interrupted } from "../../base/system/interrupt.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Chore, Step } from "../../core/backlog/steps.ts";
import type { ShiftPolicy } from "../../core/schedule/schedule.ts";
import { type Underway, whyWithdrawn } from "../../core/schedule/withdrawal.ts";
import { lookUpAgain, type Recall, Withdrawn } from "../attempt/withdrawal.ts";
import type { ForgeReader } from "../ports/forge.ts";

/** The attempts and repairs that are under way, and the means to end those that a person calls off. */
export class Recalls {
  readonly #open = new Map<Underway, AbortController>();

  constructor(readonly forge: ForgeReader) {}

  open(step: Exclude<Step, Chore>, snapshot: Snapshot, policy: ShiftPolicy): Recall & Disposable {
    const work = { issue: step.issue.number, pull: step.kind === "repair" ? step.pull : undefined };
    const controller = new AbortController();
    const interrupt = (): void => controller.abort(interrupted.reason);
    interrupted.throwIfAborted();
    interrupted.addEventListener("abort", interrupt);
    this.#open.set(work, controller);
    return {
      signal: controller.signal,
      recheck: async () => {
        await this.endWithdrawn(snapshot, policy, [work]);
        controller.signal.throwIfAborted();
      },
      [Symbol.dispose]: () => {
        interrupted.removeEventListener("abort", interrupt);
        this.#open.delete(work);
      },
    };
  }

  async endWithdrawn(snapshot: Snapshot, policy: ShiftPolicy, works = [...this.#open.keys()]): Promise<void> {
    if (works.length === 0) return;
    const fresh = await lookUpAgain(this.forge, snapshot, policy, works);
    for (const work of works) {
      const why = whyWithdrawn(work, fresh, policy);
      if (why) this.#open.get(work)?.abort(new Withdrawn(why));
    }
  }
}
