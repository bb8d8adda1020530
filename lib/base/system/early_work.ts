import { interrupted } from "./interrupt.ts";

export interface Begun<T> {
  /** Undefined if it failed or was stopped. */
  done: Promise<T | undefined>;
  stop(): void;
}

/** Work that is only begun early in the hope of saving time. Whoever needs its result meets its errors by doing it again. */
export class EarlyWork implements AsyncDisposable {
  readonly #running = new Set<Begun<unknown>>();

  start<T>(work: (signal: AbortSignal) => Promise<T>, parent: AbortSignal = interrupted): Begun<T> {
    const own = new AbortController();
    const stop = (): void => own.abort(parent.reason);
    if (parent.aborted) stop();
    parent.addEventListener("abort", stop);
    const done = work(own.signal).catch(() => undefined).finally(() => {
      parent.removeEventListener("abort", stop);
      this.#running.delete(begun);
    });
    const begun = { done, stop };
    this.#running.add(begun);
    return begun;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const { stop } of this.#running) stop();
    await Promise.all([...this.#running].map(({ done }) => done));
  }
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve()));
}
