import { EarlyWork } from "../base/system/early_work.ts";
import { atMost, oneAtATime, type Turns } from "../base/system/turns.ts";
import type { Resolved } from "../config/settings.ts";
import type { CommandResult } from "../core/project/commands.ts";
import { gateSlots } from "../core/project/overlap.ts";

/**
 * Below these times, starting work early would save less than it costs. A review beside the gate costs the most: it is paid
 * for even if the gate fails, and hears nothing of the checks.
 */
export const SLOW = { setup: 1_000, gate: 2_000, review: 5_000 };

/** Setup for later use waits so long, to leave the cores to the agent or gate that is just starting. */
export const HEAD_START = 1_000;

/** The same for a setup that the gate's result waits for. It uses no more than half of the time that it has to spare. */
export function headStartOf(took: { setup: number; gate: number }): number {
  return Math.min(HEAD_START, Math.max(0, (took.gate - took.setup) / 2));
}

/** What the setups and gates of one shift share. */
export class GateQueue implements AsyncDisposable {
  readonly inTurn = this.#turnsOf("gate");
  readonly setupTurn = this.#turnsOf("setup");
  /** For the new tests alone on the new code. They are a small part of a gate, so they do not wait for one to end. */
  readonly aloneTurn = this.#turnsOf("alone");
  /** There is one workspace for trying the base. */
  readonly onBase = oneAtATime();
  /** The command that failed, if one did, for each base commit and gate that were tried. */
  readonly results = new Map<string, Promise<CommandResult | undefined>>();
  /** How setup and a gate did, for each tree that was tried. */
  readonly byTree = new Map<string, Promise<CommandResult>>();
  /** How long each took when it last passed. */
  readonly took = { setup: 0, gate: 0 };
  readonly early = new EarlyWork();
  /** Setup has made different things of two commits, so no clone can be prepared before the commit is known. */
  setupReadsCode = false;

  /** The names of the spare clones that exist. */
  readonly spares = new Set<string>();
  /** With one, all runs take turns. With more, so many of each kind may run. */
  #slots = Infinity;
  readonly #queues = new Map<string, Turns>();

  constructor(resolved: Resolved) {
    this.heed(resolved);
  }

  /** A later config never allows more at once, because work that began under an earlier one may still go on. */
  heed(resolved: Resolved): void {
    const slots = gateSlots(resolved, { os: Deno.build.os, cores: navigator.hardwareConcurrency });
    if (slots >= this.#slots) return;
    this.#slots = slots;
    this.#queues.clear();
  }

  /** A gate's result takes a setup too. */
  isWorthStartingEarly(work: keyof typeof SLOW): boolean {
    const { setup, gate } = this.took;
    return this.#slots > 1 && setup + (work === "setup" ? 0 : gate) > SLOW[work];
  }

  #turnsOf(kind: string): Turns {
    return (work) => {
      const name = this.#slots === 1 ? "all" : kind;
      if (!this.#queues.has(name)) this.#queues.set(name, atMost(this.#slots));
      return this.#queues.get(name)!(work);
    };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.early[Symbol.asyncDispose]();
  }
}
