import type { Proof } from "../proof/proof.ts";
import { describeEnding, type Ending } from "../runs/ending.ts";
import { readVerdict, type Verdict } from "../runs/verdict.ts";
import * as parks from "../wording/parks.ts";
import type { Delivered } from "./outcome.ts";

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
  /** It has had its one round to mend. */
  isMended?: boolean;
}

export type Assessment =
  /** With `ifRed`, another run would end the same way, so there is none. */
  | { kind: "gate"; claim: Claim; ifRed?: parks.Park }
  | { kind: "question" | "already_done" | "unmoved"; verdict: Verdict }
  | { kind: "park"; park: parks.Park };

/** A verdict is a claim: what follows depends on it, on how the process ended and on the commits, together. */
export function judge(evidence: Evidence): Assessment {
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

/** Whether what a run left uncommitted is its scratch work, as it does not claim to have made a change. */
export function leavesScratch(ending: Ending): boolean {
  const outcome = ending.kind === "finished" && readVerdict(ending.output)?.outcome;
  return outcome === "question" || outcome === "already_done";
}

/** Commits still get their gate, but only as a draft. */
function withoutVerdict(ending: Ending, { moved, denied }: Evidence): Assessment {
  const park = ending.kind === "silent" && denied.length > 0 ? parks.denied(denied) : parks.ended(ending);
  if (!moved || ending.kind === "gave_up") return { kind: "park", park };
  const wouldRecur = ending.kind.startsWith("out_of_") || ["refused", "unknown_model"].includes(ending.kind);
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

export function verdictIn(assessment: Assessment): Verdict | undefined {
  if (assessment.kind === "park") return undefined;
  return assessment.kind === "gate" ? assessment.claim.verdict : assessment.verdict;
}

export interface Green extends Claim {
  kind: "green";
  head: string;
  proof: Proof;
}

/** Every way not to be green. */
export type Shortfall =
  | Exclude<Assessment, { kind: "gate" }>
  /** The gate is red, and the attempts are used up. */
  | { kind: "red"; park: parks.Park };

export function isShortfall(result: Delivered | Shortfall): result is Shortfall {
  return "park" in result || "verdict" in result;
}
