import type { Hooks } from "../../engine/agent/converse.ts";
import { recordRun } from "../shift/records.ts";
import type { Shift } from "../shift/shift.ts";

/** How the runs of `app`'s own skills are booked. They belong to no issue. */
export function hooksFor(shift: Shift, skill: "spec" | "wave" | "preflight"): Hooks {
  return {
    meter: shift.meter,
    onPause: shift.onPause,
    onRun: (run) => recordRun(shift, run, { issue: 0, reason: skill, skill: `polako:${skill}` }),
  };
}
