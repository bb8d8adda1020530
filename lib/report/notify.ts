import { ring } from "../base/terminal.ts";
import { messageOf } from "../base/stop.ts";
import { expandHome } from "../base/system/folders.ts";
import { regardless } from "../base/system/interrupt.ts";
import { run } from "../base/system/process.ts";
import { oneLine } from "../base/text/printable.ts";
import { shellWords } from "../base/text/shell.ts";
import type { Log } from "./log.ts";

export interface Notice {
  event:
    | "parked"
    | "awaiting-answer"
    | "cleared"
    | "stuck"
    | "stopped"
    | "paused"
    | "epic-done"
    | "proposed"
    | "ready-to-merge";
  issue?: number;
  reason: string;
  /** The `--add-tools` entries that would have let the agent go on. */
  grants?: readonly string[];
}

/** Rings the terminal and runs `--notify`, with no shell. A notifier that fails never stops the work. */
export async function notify(command: string | undefined, repo: string, notice: Notice, log: Log): Promise<void> {
  ring(notice.issue ? `#${notice.issue} ${notice.reason}` : notice.reason);
  if (!command) return;
  const env = {
    POLAKO_NOTIFY_EVENT: notice.event,
    POLAKO_NOTIFY_ISSUE: String(notice.issue ?? ""),
    POLAKO_NOTIFY_REPO: repo,
    POLAKO_NOTIFY_REASON: oneLine(notice.reason),
    POLAKO_NOTIFY_GRANTS: oneLine(notice.grants?.join(",") ?? ""),
  };
  try {
    const { code, timedOut, stderr } = await run({
      argv: shellWords(command).map(expandHome),
      env,
      limit: 30_000,
      signal: regardless,
    });
    if (code !== 0) log.warn(`--notify ${timedOut ? "took over 30s" : `exited with ${code}`}. ${oneLine(stderr)}`);
  } catch (error) {
    log.warn(`--notify failed. ${messageOf(error)}`);
  }
}
