import { interrupted } from "./system/interrupt.ts";

/** All waiting goes through this object, so that a test can replace time. Limits on child processes use real timers. */
export const clock = {
  now: (): number => Date.now(),

  /** Rejects with the signal's reason when it aborts. */
  sleep(ms: number, signal: AbortSignal = interrupted): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const abort = (): void => {
        clearTimeout(timer);
        reject(signal.reason);
      };
      const timer = setTimeout(() => {
        signal.removeEventListener("abort", abort);
        resolve();
      }, Math.max(0, ms));
      signal.addEventListener("abort", abort, { once: true });
    });
  },
};

/** Sleeps by the wall clock, a minute at a time: timers stand still while a laptop is asleep. */
export async function sleepUntil(time: number, signal?: AbortSignal): Promise<void> {
  while (clock.now() < time) await clock.sleep(Math.min(time - clock.now(), 60_000), signal);
}
