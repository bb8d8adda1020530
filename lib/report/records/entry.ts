import * as v from "valibot";

/** What reports use of a record of any kind. An unknown amount is NaN; an unknown name is empty. */
export interface Entry {
  /** A run of the agent, or else the outcome of an issue. */
  isRun: boolean;
  time: number;
  /** How long the run took, or how long the issue's pull request was open before it was merged. */
  duration: number;
  cost: number;
  tokens: number;
  /** 0 for none. */
  issue: number;
  pr: number;
  /** In lower case, which GitHub ignores. */
  repo: string;
  shift: string;
  tag: string;
  model: string;
  /** Why the run happened, or why the issue was parked. */
  reason: string;
  outcome: string;
  gate: string;
  grade: string;
  /** How the run ended. */
  status: string;
}

const text = v.fallback(v.string(), "");
const amount = v.fallback(v.pipe(v.number(), v.minValue(0), v.maxValue(1e13)), NaN);
const whole = v.fallback(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32)), NaN);
const instant = v.fallback(v.pipe(v.string(), v.regex(/^[12]\d{3}-\d\d-\d\d/), v.transform(Date.parse)), NaN);

/** A field that is missing or of the wrong type is unknown. */
// deno-fmt-ignore
const LINE = v.pipe(v.string(), v.parseJson(), v.object({
  v: amount, kind: text, ts: instant, repo: text, issue: v.nullish(whole, 0), pr: whole, shift: text, tag: text,
  outcome: text, grade: text, ended: instant, wall_ms: amount, cost_usd: amount, usage_source: text, model: text,
  requested_model: text, reason: text, gate: text, status: text, park_reason: text, pr_opened: instant, pr_merged: instant,
  tokens: v.fallback(v.nullable(v.object({ in: amount, out: amount, cache_read: amount, cache_write: amount })), null),
}));

/** Reads one record. `foreign` is a kind or version that this program does not know. */
export function readEntry(line: string): Entry | "torn" | "foreign" {
  const { success, output: record } = v.safeParse(LINE, line);
  if (!success || record.kind === "") return "torn";
  const { kind, ts: time, repo, issue, shift, tag, outcome, gate, grade, status } = record;
  const isDraft = kind === "plan" || kind === "health";
  const isRun = isDraft || kind === "run" || kind === "design-run";
  if (record.v > 1 || !(isRun || kind === "issue" || kind === "design-issue")) return "foreign";
  const isComplete = isRun ? issue >= 0 : issue > 0 && outcome !== "";
  if (Number.isNaN(time) || repo === "" || !isComplete) return "torn";

  const runTime = record.wall_ms >= 0 ? record.wall_ms : record.ended - time;
  const tokens = Object.values(record.tokens ?? {}).filter((count) => count >= 0);
  // The Go polako writes a cost of 0 for a run that died before it reported one.
  const isUnreported = record.cost_usd === 0 && ["none", "observed"].includes(record.usage_source);
  // deno-fmt-ignore
  return {
    isRun, time, issue, shift, tag, outcome, gate, grade, status,
    duration: v.parse(amount, isRun ? runTime : record.pr_merged - record.pr_opened),
    cost: isUnreported ? NaN : record.cost_usd,
    tokens: tokens.length > 0 ? tokens.reduce((sum, count) => sum + count) : NaN,
    pr: record.pr || 0,
    repo: repo.toLowerCase(),
    model: record.model || record.requested_model,
    reason: isDraft ? kind : record[isRun ? "reason" : "park_reason"],
  };
}
