/** Times are milliseconds since 1970. A sleep rejects with its signal's reason when that aborts. */
export interface Clock {
  now(): number;
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  sleepUntil(time: number, signal?: AbortSignal): Promise<void>;
}
