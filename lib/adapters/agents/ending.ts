import type { Observed, Result } from "./events.ts";

/** How a run ended. Neither exit code 0 nor the subtype `success` means that it went well. */
export type Ending =
  | { kind: "finished"; output: unknown }
  /** It ended its turn without returning anything. */
  | { kind: "silent" }
  | { kind: "crashed"; why: string }
  | { kind: "stalled" }
  | { kind: "out_of_time" }
  | { kind: "out_of_money" }
  | { kind: "refused" }
  /** The conversation cannot be resumed, or has outgrown the model. */
  | { kind: "lost" }
  | { kind: "usage_limit"; until: number }
  /** An overload, a passing throttle or no network. */
  | { kind: "outage"; why: string }
  /** The login is refused, or its account may spend no more. */
  | { kind: "dead_login"; why: string }
  | { kind: "unknown_model" }
  | { kind: "no_skill" }
  /** `--build-cmd` exited with an error. */
  | { kind: "gave_up"; why: string };

/** Why the supervisor itself ended the process. */
export type Cut = "stalled" | "out_of_time" | "no_skill";

const FULL_CONTEXT = ["prompt_too_long", "blocking_limit", "rapid_refill_breaker"];
// deno-fmt-ignore
const LOGIN_ERRORS = [
  "authentication_failed", "cloud_credential_error", "oauth_org_not_allowed", "verification_required",
  "account_on_hold", "billing_error",
];
/** Only its words tell a monthly spend limit from a bad request. */
const SPEND_LIMIT = /reached your specified (?:\w+ )?API usage limits/;

export function endingOf(
  seen: Observed,
  exit: { code: number; cut?: Cut; complaint: string; resumed: boolean },
): Ending {
  const { result } = seen;
  // A process that lingers after its verdict has finished all the same.
  if (result && !result.isError && result.output !== undefined && exit.cut !== "no_skill") {
    return { kind: "finished", output: result.output };
  }
  if (exit.cut) return { kind: exit.cut };
  if (exit.resumed && !seen.init) return { kind: "lost" };
  if (!result) return { kind: "crashed", why: exit.complaint || `exit code ${exit.code}` };
  if (result.stopReason === "refusal") return { kind: "refused" };
  if (result.terminalReason === "budget_exhausted") return { kind: "out_of_money" };
  if (FULL_CONTEXT.includes(result.terminalReason)) return { kind: "lost" };
  if (!result.isError || result.subtype === "error_max_structured_output_retries") return { kind: "silent" };
  if (result.terminalReason !== "api_error") return { kind: "crashed", why: result.text || result.subtype };
  return apiEnding(result, seen);
}

function apiEnding({ apiError, apiStatus, text: why }: Result, { error = "", limitedUntil }: Observed): Ending {
  // A passing throttle is rejected too, but has no reset time.
  if (apiError === "usage_limit_reached" || limitedUntil) return { kind: "usage_limit", until: limitedUntil ?? 0 };
  if (LOGIN_ERRORS.includes(error) || [401, 403].includes(apiStatus) || SPEND_LIMIT.test(why)) {
    return { kind: "dead_login", why };
  }
  if (error === "model_not_found") return { kind: "unknown_model" };
  // It has no status, as when the network is down, but the model did answer.
  if (error === "max_output_tokens") return { kind: "crashed", why };
  const isPassing = apiStatus === 0 || apiStatus === 429 || apiStatus >= 500;
  return { kind: isPassing ? "outage" : "crashed", why };
}

/** The run broke off, and another may fare better. */
export function isBreak({ kind }: Ending): boolean {
  return kind === "crashed" || kind === "stalled" || kind === "lost";
}

/** Words that may be posted: they hold nothing of the run's own output. */
export function describeEnding({ kind }: Ending): string {
  const words: Record<Ending["kind"], string> = {
    finished: "finished",
    silent: "ended its turn without a verdict",
    crashed: "crashed",
    stalled: "stalled",
    out_of_time: "ran into the time limit",
    out_of_money: "ran into the cost limit",
    refused: "was stopped by a refusal of the model",
    lost: "lost its conversation",
    usage_limit: "ran into the subscription's limit",
    outage: "could not reach the model",
    dead_login: "could not log in",
    unknown_model: "asked for a model that does not exist",
    gave_up: "exited with an error",
    no_skill: "did not have its skill",
  };
  return words[kind];
}
