import { nextTick } from "node:process";
import { Graph } from "./graph.ts";
import { Hub } from "./hub.ts";
import { Machine } from "./machine.ts";
import { Random } from "./random.ts";
import { Rules } from "./rules.ts";

export const START = Date.UTC(2030, 0, 1);
const MAX_EVENTS = 60_000;
const LOAD_LIMIT = 10_000;

/** One seed's GitHub, machine and virtual time. Nothing in it moves but by an event of its queue. */
export class World {
  now = START;
  graph = new Graph(this);
  hub = new Hub(this);
  rules = new Rules(this);
  machine;
  /** The polako process that is running, if one is. */
  shift;
  /** How likely each mishap is. A calm world has none. */
  odds = {};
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

  /** A call that leaves polako and takes time. A kill may come before its effect or after, and then it never returns. */
  call(ms, effect, danger = 1) {
    const { shift } = this;
    const survives = () => !(this.mishap("kill", danger) && this.end("killed"));
    return new Promise((resolve) =>
      this.after(ms >> 1, () => {
        if (!survives()) return;
        const result = effect();
        if (survives()) this.after(ms >> 1, () => resolve(result), shift);
      }, shift)
    );
  }

  end(how) {
    const { shift } = this;
    this.#queue = this.#queue.filter((event) => event.shift !== shift);
    this.shift = undefined;
    this.note("world", `${shift.verb} ${how}`);
    return shift.ending = how;
  }

  /** Runs events, and after each one lets polako go on until all of it waits again. */
  async until(isOver) {
    while (true) {
      await null;
      await new Promise(nextTick);
      // Loading a module takes real time, and none of the world's.
      for (const end = Date.now() + LOAD_LIMIT; this.#hasNoEvent && Date.now() < end;) await new Promise(setImmediate);
      if (this.failure || isOver()) return;
      if (this.#hasNoEvent) return this.fail("13", "polako waits for nothing");
      if (++this.#events > MAX_EVENTS) return this.fail("end", "it never comes to rest");
      const { at, act } = this.#queue.shift();
      this.now = at;
      act();
    }
  }

  get #hasNoEvent() {
    return this.shift && !this.failure && !this.#queue.some(({ shift }) => shift);
  }

  pass(ms) {
    let isOver = false;
    this.after(ms, () => isOver = true);
    return this.until(() => isOver);
  }
}
