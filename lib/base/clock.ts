import { setTimeout } from "node:timers/promises";
import { interrupted } from "./system/interrupt.ts";

/** All waiting goes through this object, so that a test can replace time. Limits on child processes use real timers. */
export const clock = {
  now: (): number => Date.now(),

  /** Rejects with the signal's reason when it aborts. */
  sleep(ms: number, signal: AbortSignal = interrupted): Promise<void> {
    return setTimeout(Math.max(0, ms), undefined, { signal }).catch(() => signal.throwIfAborted());
  },

  /** Sleeps by the wall clock, a minute at a time: timers stand still while a laptop is asleep. */
  async sleepUntil(time: number, signal?: AbortSignal): Promise<void> {
    while (clock.now() < time) await clock.sleep(Math.min(time - clock.now(), 60_000), signal);
  },
};
