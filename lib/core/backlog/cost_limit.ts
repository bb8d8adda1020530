import { dollars } from "../../base/text/words.ts";

/** How a shift of any verb ends once it has spent its `--max-session-cost`. */
export function costLimitReached(limit: number): { reason: string; event: "stopped" } {
  return { reason: `it has spent its ${dollars(limit)} (--max-session-cost)`, event: "stopped" };
}
