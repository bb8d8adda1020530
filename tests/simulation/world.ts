import { nextTick } from "node:process";
import { Graph } from "./graph.ts";
import { Hub } from "./hub.ts";
import { Machine } from "./machine.ts";
import { Random } from "./random.ts";
import { Rules } from "./rules.ts";

export const START = Date.UTC(2030, 0, 1);
const MAX_EVENTS = 60_000;
/** How many real milliseconds polako may take to load a module. */
const LOAD_LIMIT = 10_000;

/** One seed's GitHub, machine and virtual time. Nothing in it moves but by an event of its queue. */
export class World {
  now = START;
  graph = new Graph(this);
  hub = new Hub(this);
  rules = new Rules(this);
  machine;
  /** What scenario.ts chose: whether a batch comes first, whether there is a gate label, and two flags' values. */
  hasBatch;
  isGated;
  attempts;
  retries;
  /** The polako process that is running, if one is. */
  shift;
  /** How likely each mishap is. A calm world has none. */
  odds = {};
  /** The lists as they were before a change, and until when GitHub may show them. */
  staleLists;
  trace = [];
  /** How often each kind of thing happened. */
  tally = {};
  failure;
  #queue = [];
  #events = 0;
  #serial = 0;

  constructor(seed) {
    this.random = new Random(seed);
  }

  /** A number that has not been used before, and is greater than all that have. */
  serial() {
    return ++this.#serial;
  }

  note(who, what) {
    this.trace.push([this.now, who, what]);
  }

  count(kind) {
    this.tally[kind] = (this.tally[kind] ?? 0) + 1;
  }

  /** Whether that mishap happens now. */
  mishap(kind, weight = 1) {
    if (!this.odds[kind] || !this.random.chance(this.odds[kind] * weight)) return false;
    this.count(kind);
    return true;
  }

  /** It does not throw, as polako could catch that. */
  fail(rule, what) {
    this.failure ??= { rule, what, at: this.trace.length };
  }

  changeMachine() {
    this.machine = new Machine(this);
    this.note("world", "another machine, with a fresh clone and no workspaces");
  }

  /** An event that belongs to a shift dies with it. */
  after(ms, act, shift) {
    const event = { at: this.now + Math.max(0, ms), act, shift };
    this.#queue.splice(this.#queue.findLastIndex(({ at }) => at <= event.at) + 1, 0, event);
  }

  /**
   * A call that leaves polako and takes time. A kill may come before its effect or after, and then it never returns.
   * `danger` multiplies the odds of a kill.
   */
  call(ms, effect, { danger = 1 } = {}) {
    const { shift } = this;
    const half = Math.floor(ms / 2);
    return new Promise((resolve) =>
      this.after(half, () => {
        if (this.mishap("kill", danger)) return this.end("killed");
        const result = effect();
        if (this.mishap("kill", danger)) return this.end("killed");
        this.after(half, () => resolve(result), shift);
      }, shift)
    );
  }

  end(how) {
    const { shift } = this;
    this.#queue = this.#queue.filter((event) => event.shift !== shift);
    this.shift = undefined;
    this.note("world", `${shift.verb} ${how}`);
    shift.ending = how;
  }

  /** Runs events, and after each one lets polako go on until all of it waits again. */
  async until(isOver) {
    while (true) {
      // A tick that is asked for from a microtask comes only when no microtask is left.
      await null;
      await new Promise(nextTick);
      if (this.#isShiftIdle) await this.#letModulesLoad();
      if (this.failure || isOver()) return;
      if (this.#isShiftIdle) return this.fail("13", "polako waits for nothing");
      if (++this.#events > MAX_EVENTS) return this.fail("end", "it never comes to rest");
      const { at, act } = this.#queue.shift();
      this.now = at;
      act();
    }
  }

  /** That takes real time, and none of the world's. */
  async #letModulesLoad() {
    const deadline = Date.now() + LOAD_LIMIT;
    while (this.#isShiftIdle && Date.now() < deadline) await new Promise(setImmediate);
  }

  /** A shift is running, and no event of its own will wake it. */
  get #isShiftIdle() {
    return this.shift && !this.failure && !this.#queue.some(({ shift }) => shift);
  }

  pass(ms) {
    let isOver = false;
    this.after(ms, () => isOver = true);
    return this.until(() => isOver);
  }
}
