import type { Run } from "../../adapters/agents/run.ts";
import { clock } from "../../base/clock.ts";
import { slug } from "../../core/address.ts";
import { appendRecord } from "../../report/records/append.ts";
import type { IssueRecord, RunRecord, Tokens, Usage } from "../../report/records/record.ts";
import type { Settings } from "../../config/options.ts";
import { VERSION } from "../../config/version.ts";
import type { Shift } from "./shift.ts";

/** A record without the fields that every record of a shift has. */
type Own<T> = Omit<T, "v" | "kind" | "ts" | "repo" | "shift" | "tag">;

/** A run in the words of the records: numbers and identifiers only. */
export function usageOf({ seen, cost, ending, started, ended, exitCode, resumedFrom }: Run, settings: Settings): Usage {
  return {
    ended: new Date(ended).toISOString(),
    session: seen.init?.session,
    resumed_from: resumedFrom,
    status: ending.kind === "finished" ? "ok" : ending.kind,
    subtype: seen.result?.subtype,
    exit_code: exitCode,
    turns: seen.turns,
    tool_uses: seen.toolCalls,
    wall_ms: ended - started,
    api_ms: seen.apiMs,
    cost_usd: cost ?? null,
    usage_source: cost === undefined ? "none" : "result",
    tokens: totalOf(Object.values(seen.usage)),
    peak_context: seen.peakContext,
    model_usage: seen.usage,
    model: [...seen.models].at(-1) ?? seen.init?.model,
    permission_mode: settings.permissionMode,
    poll_s: settings.poll / 1_000,
    retries: settings.retries,
    stall_s: settings.stall / 1_000,
    max_cost_usd: settings.maxCost,
    max_issue_time_s: settings.maxIssueTime / 1_000,
    max_session_cost_usd: settings.maxSessionCost,
    polako_version: VERSION,
    claude_version: seen.init?.version,
    plugin_version: seen.init?.pluginVersion,
  };
}

/** With no count for any model, the total is unknown, not zero. */
function totalOf(counts: readonly Tokens[]): Tokens | undefined {
  if (counts.length === 0) return undefined;
  const sum = (key: keyof Tokens): number => counts.reduce((total, count) => total + count[key], 0);
  return { in: sum("in"), out: sum("out"), cache_read: sum("cache_read"), cache_write: sum("cache_write") };
}

export function recordRun(shift: Shift, run: Run, fields: Own<RunRecord>): void {
  appendRecord(shift.settings.metrics, {
    ...identity(shift, run.started),
    kind: "run",
    ...usageOf(run, shift.settings),
    ...fields,
  });
}

export function recordIssue(shift: Shift, fields: Own<IssueRecord>): void {
  appendRecord(shift.settings.metrics, {
    ...identity(shift, clock.now()),
    kind: "issue",
    ...fields,
    week_usage_at_pickup_pct: shift.ledger.entries.get(fields.issue)?.weekAtPickup,
    week_usage_at_terminal_pct: shift.meter.windows.seven_day?.percent,
  });
}

function identity(shift: Shift, at: number): Pick<RunRecord, "v" | "ts" | "repo" | "shift" | "tag"> {
  return { v: 1, ts: new Date(at).toISOString(), repo: slug(shift.repo), shift: shift.id, tag: shift.settings.runTag };
}
