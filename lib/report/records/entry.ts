import { fieldReader } from "./fields.ts";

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
  repo: string;
  shift: string;
  tag: string;
  model: string;
  /** Why the run happened, or why the issue was parked. */
  reason: string;
  outcome: string;
  gate: string;
  /** How the run ended. */
  status: string;
}

// deno-fmt-ignore
const PATHS = [
  "v", "kind", "ts", "repo", "issue", "pr", "shift", "tag", "outcome", "ended", "wall_ms", "cost_usd", "usage_source",
  "tokens.in", "tokens.out", "tokens.cache_read", "tokens.cache_write", "model", "requested_model", "reason", "gate",
  "status", "park_reason", "pr_opened", "pr_merged",
] as const;
const AT = Object.fromEntries(PATHS.map((path, index) => [path, index])) as Record<typeof PATHS[number], number>;

/** Makes a reader of records. `foreign` is a kind or version that this program does not know. */
export function entryReader(): (line: string) => Entry | "torn" | "foreign" {
  const read = fieldReader(PATHS);
  return (line) => {
    const values = read(line);
    return values ? entryOf(values) : "torn";
  };
}

function entryOf(values: unknown[]): Entry | "torn" | "foreign" {
  const kind = text(values[AT.kind]);
  const isDraft = kind === "plan" || kind === "health";
  const isRun = isDraft || kind === "run" || kind === "design-run";
  if (kind === "") return "torn";
  if (amount(values[AT.v]) > 1 || !(isRun || kind === "issue" || kind === "design-issue")) return "foreign";

  const time = instant(values[AT.ts]);
  const repo = text(values[AT.repo]);
  const issue = whole(values[AT.issue] ?? 0);
  const outcome = text(values[AT.outcome]);
  const isComplete = isRun ? issue >= 0 : issue > 0 && outcome !== "";
  if (Number.isNaN(time) || repo === "" || !isComplete) return "torn";

  return {
    isRun,
    time,
    duration: isRun ? runTime(values, time) : amount(instant(values[AT.pr_merged]) - instant(values[AT.pr_opened])),
    cost: costOf(amount(values[AT.cost_usd]), text(values[AT.usage_source])),
    tokens: tokensOf(values),
    issue,
    pr: whole(values[AT.pr]) || 0,
    repo,
    shift: text(values[AT.shift]),
    tag: text(values[AT.tag]),
    model: text(values[AT.model]) || text(values[AT.requested_model]),
    reason: isDraft ? kind : text(values[isRun ? AT.reason : AT.park_reason]),
    outcome,
    gate: text(values[AT.gate]),
    status: text(values[AT.status]),
  };
}

function runTime(values: unknown[], started: number): number {
  const wall = amount(values[AT.wall_ms]);
  return wall >= 0 ? wall : amount(instant(values[AT.ended]) - started);
}

/** The Go polako writes a cost of 0 for a run that died before it reported one. */
function costOf(cost: number, source: string): number {
  return cost === 0 && (source === "none" || source === "observed") ? NaN : cost;
}

function tokensOf(values: unknown[]): number {
  let total = NaN;
  for (let slot = AT["tokens.in"]; slot <= AT["tokens.cache_write"]; slot++) {
    const tokens = amount(values[slot]);
    if (tokens >= 0) total = (total || 0) + tokens;
  }
  return total;
}

function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function amount(value: unknown): number {
  return typeof value === "number" && value >= 0 && value <= 1e13 ? value : NaN;
}

/** A whole number that fits 32 bits. */
function whole(value: unknown): number {
  return typeof value === "number" && value === value >>> 0 ? value : NaN;
}

function instant(value: unknown): number {
  return typeof value === "string" && /^[12]\d{3}-\d\d-\d\d/.test(value) ? Date.parse(value) : NaN;
}
