import { messageOf, Stop } from "../../base/stop.ts";
import type { Notice } from "../../report/notify.ts";
import { type Shift, WouldWait } from "./shift.ts";

/** Why a shift ended, and what `--notify` hears of it. */
export interface End {
  reason: string;
  event?: Notice["event"];
}

/** Runs a shift's work, and reports however it ends: by itself, by an interrupt or by something fatal. */
export async function toTheEnd(
  shift: Shift,
  work: () => Promise<End>,
  report: (reason: string) => void,
): Promise<void> {
  let failure: unknown;
  const end = await work().catch((error) => {
    if (!(error instanceof WouldWait)) failure = error;
    return endBy(error);
  });
  shift.board[Symbol.dispose]();
  // A shift that is refused before it does anything ends in one message.
  const isRefused = failure && end.event === "stopped" && shift.ledger.entries.size === 0;
  if (!isRefused) report(end.reason);
  if (end.event) await shift.notify({ event: end.event, reason: end.reason });
  if (failure) throw failure;
}

function endBy(error: unknown): End {
  if (error instanceof WouldWait) return { reason: `it would wait: ${error.message} (--no-wait)` };
  if (error instanceof Stop && error.exitCode === 130) return { reason: "it was interrupted" };
  return { reason: messageOf(error).split("\n")[0]!.replace(/\.$/, ""), event: "stopped" };
}
