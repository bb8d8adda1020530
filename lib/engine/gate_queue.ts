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
  readonly inTurn: Turns = (work) => this.#gates(work);
  readonly setupTurn: Turns = (work) => this.#setups(work);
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
  /** With one, setups and gates all take turns. With more, so many of each may run. */
  #slots = Infinity;
  #gates = atMost(Infinity);
  #setups = this.#gates;

  constructor(resolved: Resolved) {
    this.heed(resolved);
  }

  /** A later config never allows more at once, because work that began under an earlier one may still go on. */
  heed(resolved: Resolved): void {
    const slots = gateSlots(resolved, { os: Deno.build.os, cores: navigator.hardwareConcurrency });
    if (slots >= this.#slots) return;
    this.#slots = slots;
    this.#gates = atMost(slots);
    this.#setups = slots === 1 ? this.#gates : atMost(slots);
  }

  /** A gate's result takes a setup too. */
  isWorthStartingEarly(work: keyof typeof SLOW): boolean {
    const { setup, gate } = this.took;
    return this.#slots > 1 && setup + (work === "setup" ? 0 : gate) > SLOW[work];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.early[Symbol.asyncDispose]();
  }
}
