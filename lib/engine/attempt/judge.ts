import { describeEnding, type Ending } from "../../adapters/agents/ending.ts";
import { readVerdict, type Verdict } from "../../core/runs/verdict.ts";
import * as parks from "../../core/wording/parks.ts";

/** All that is known once a conversation has ended. */
export interface Evidence {
  ending: Ending;
  /** The commits hold real work. */
  moved: boolean;
  /** Some of it was left uncommitted. */
  rescued: boolean;
  denied: string[];
}

/** Work that asks to be gated. `draft` says why it cannot be taken for finished. */
export interface Claim {
  verdict?: Verdict;
  draft?: string;
}

export type Ruling =
  /** With `ifRed`, another run would end the same way, so there is none. */
  | { kind: "gate"; claim: Claim; ifRed?: parks.Park }
  | { kind: "question" | "already_done" | "unmoved"; verdict: Verdict }
  | { kind: "park"; park: parks.Park };

/** A verdict is a claim: what follows depends on it, on how the process ended and on the commits, together. */
export function judge(evidence: Evidence): Ruling {
  const { ending, moved, rescued, denied } = evidence;
  if (ending.kind !== "finished") return withoutVerdict(ending, evidence);
  const verdict = readVerdict(ending.output);
  if (!verdict) return withoutVerdict({ kind: "silent" }, evidence);

  const { outcome, summary } = verdict;
  if (outcome === "question") return { kind: "question", verdict };
  if (outcome === "blocked") {
    return {
      kind: "park",
      park: blames(summary, denied) ? parks.denied(denied, summary) : parks.blocked(summary, denied),
    };
  }
  if (moved) {
    const draft = rescued ? "the agent left changes uncommitted, which polako rescued" : undefined;
    return { kind: "gate", claim: { verdict, draft } };
  }
  if (outcome === "already_done") return { kind: "already_done", verdict };
  return denied.length > 0 ? { kind: "park", park: parks.denied(denied, summary) } : { kind: "unmoved", verdict };
}

/** Commits still get their gate, but only as a draft. */
function withoutVerdict(ending: Ending, { moved, denied }: Evidence): Ruling {
  const park = ending.kind === "silent" && denied.length > 0 ? parks.denied(denied) : parks.ended(ending);
  if (!moved || ending.kind === "gave_up") return { kind: "park", park };
  const wouldRecur = ["out_of_money", "out_of_time", "refused", "unknown_model"].includes(ending.kind);
  return {
    kind: "gate",
    claim: { draft: `the agent ${describeEnding(ending)}` },
    ifRed: wouldRecur ? park : undefined,
  };
}

/** Whether the agent's own account points at a denial. If not, the denial was by the way, and is not the root cause. */
function blames(summary: string, denied: readonly string[]): boolean {
  const names = denied.map((grant) => grant.replace(/^Bash\(|:\*\)$/g, "").toLowerCase());
  return names.some((name) => summary.toLowerCase().includes(name) || /\btools?\b|not allowed|approval/i.test(summary));
}

export function verdictIn(ruling: Ruling): Verdict | undefined {
  if (ruling.kind === "park") return undefined;
  return ruling.kind === "gate" ? ruling.claim.verdict : ruling.verdict;
}
