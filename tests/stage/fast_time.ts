// Preloaded into the program: a sleep takes an instant of real time, and the clock jumps over the rest.
import { clock } from "../../lib/base/clock.ts";

const LONGEST_SLEEP_MS = 25;
/** The watcher sleeps beside running work, which takes real time. With less, it would start one gh after another. */
const BESIDE_WORK_MS = 2_000;
const real = { ...clock };
let skipped = 0;

clock.now = () => real.now() + skipped;
clock.sleep = async (ms: number, signal?: AbortSignal) => {
  const isWatch = signal !== undefined && new Error().stack!.includes("Watcher.wait");
  const wake = clock.now() + ms;
  await real.sleep(Math.min(ms, isWatch ? BESIDE_WORK_MS : LONGEST_SLEEP_MS), signal);
  // Sleeps that overlap share their jump, as they would share real time.
  if (!signal?.aborted) skipped += Math.max(0, wake - clock.now());
};
