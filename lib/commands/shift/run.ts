import { messageOf, Stop } from "../../base/stop.ts";
import type { Done } from "../../core/schedule/schedule.ts";
import { WouldWait } from "../../engine/agent/allowance.ts";
import { describePause } from "../../report/notify.ts";
import type { Reporter } from "../../report/reporter.ts";

/** Why a shift ended, and what `--notify` hears of it. */
export type End = Omit<Done, "kind">;

/** Runs a shift's work, and reports however it ends: by itself, by an interrupt or by something fatal. */
export async function toTheEnd(
  { board, ledger, notifier }: Reporter,
  work: () => Promise<End>,
  report: (reason: string) => void,
): Promise<void> {
  let failure: unknown;
  const end = await work().catch((error) => {
    if (!(error instanceof WouldWait)) failure = error;
    return endBy(error);
  });
  board[Symbol.dispose]();
  // A shift that is refused before it does anything ends in one message.
  const isRefused = failure && end.event === "stopped" && ledger.entries.size === 0;
  if (!isRefused) report(end.reason);
  await notifier.finish(end.event && { event: end.event, reason: end.reason });
  if (failure) throw failure;
}

function endBy(error: unknown): End {
  if (error instanceof WouldWait) return { reason: `it would wait: ${describePause(error.pause)} (--no-wait)` };
  if (error instanceof Stop && error.exitCode === 130) return { reason: "it was interrupted" };
  return { reason: messageOf(error).split("\n")[0]!.replace(/\.$/, ""), event: "stopped" };
}
