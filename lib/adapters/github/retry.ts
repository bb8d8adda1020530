import { backOff } from "../../base/retry.ts";
import { fatal } from "../../base/stop.ts";
import type { Judgement } from "./reply.ts";

/** What one request has been through. */
export interface Tries {
  outages: number;
  limits: number;
  waited: number;
}

export const FIRST_TRY: Tries = { outages: 0, limits: 0, waited: 0 };

/** A shift or a watch that has started sits out this much of an outage. */
export const LONG_PATIENCE = 12 * 3_600_000;

const MAX_RATE_LIMIT_WAITS = 8;

/** How long to pause before the next try, and why. It throws once `patience` has run out. */
export function nextTry(
  { outages, limits, waited }: Tries,
  setback: Extract<Judgement, { kind: "outage" | "limited" }>,
  patience: number,
): { tries: Tries; pause: number; why: string } {
  if (setback.kind === "limited") {
    if (limits >= MAX_RATE_LIMIT_WAITS && waited >= patience) {
      throw fatal("GitHub's rate limit does not lift.\nTry again in an hour.");
    }
    const tries = { outages, limits: limits + 1, waited: waited + setback.wait };
    return { tries, pause: setback.wait, why: "GitHub's rate limit is reached" };
  }
  if (waited >= patience) {
    throw fatal(
      `gh cannot get an answer from GitHub: ${setback.why}.\nCheck the network and gh auth status, then try again.`,
    );
  }
  const pause = backOff(outages);
  const tries = { outages: outages + 1, limits, waited: waited + pause };
  return { tries, pause, why: `GitHub did not answer (${setback.why})` };
}
