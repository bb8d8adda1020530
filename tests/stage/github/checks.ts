import { type Check, type Hub, Refusal, register, repoUrl, tick } from "./state.ts";

export type CheckDetails = Partial<Pick<Check, "title" | "summary" | "url" | "event" | "step" | "log">>;

const UNFINISHED = ["queued", "in_progress", "waiting", "pending", "requested", "expected"];
const PASSED = ["success", "neutral", "skipped"];
const FAILED = ["failure", "timed_out", "cancelled", "action_required", "startup_failure", "stale"];
const STATES = { run: [...UNFINISHED, ...PASSED, ...FAILED], status: ["pending", "success", "failure", "error"] };

export const isFinished = (check: Check): boolean => !UNFINISHED.includes(check.state);

/** Adds a check to a commit, or updates the one of that name. */
export function setCheck(
  hub: Hub,
  kind: Check["kind"],
  sha: string,
  name: string,
  state: string,
  details: CheckDetails = {},
): Check {
  if (!STATES[kind].includes(state)) throw new Refusal(422, `State must be one of ${STATES[kind].join(", ")}`);
  const at = tick(hub), checks = hub.checks.get(sha) ?? [];
  let check = checks.find((check) => check.kind === kind && check.name === name);
  if (!check) {
    check = register<Check>(hub, kind === "run" ? "CR" : "SC", {
      kind,
      sha,
      name,
      state,
      startedAt: at,
      updatedAt: at,
    });
    hub.checks.set(sha, [...checks, check]);
  }
  hub.changed();
  return Object.assign(check, details, { state, updatedAt: at });
}

export function combinedState(checks: Check[]): "SUCCESS" | "PENDING" | "FAILURE" {
  if (checks.some((check) => isFinished(check) && !PASSED.includes(check.state))) return "FAILURE";
  return checks.every(isFinished) ? "SUCCESS" : "PENDING";
}

/** A commit without checks is green. */
export function isGreen(hub: Hub, sha: string): boolean {
  return combinedState(hub.checks.get(sha) ?? []) === "SUCCESS";
}

export function detailsUrl(hub: Hub, { url, databaseId }: Check): string {
  return url ?? `${repoUrl(hub)}/actions/runs/${databaseId}/job/${databaseId}`;
}

/** A job's log as Actions serves it: a BOM, then timestamped lines, some in colour. */
export function jobLog({ step = "tests", log = "", state, updatedAt }: Check): string {
  const lines = [
    `##[group]Run ${step}`,
    `\x1b[36;1m${step}\x1b[0m`,
    "##[endgroup]",
    ...log.trimEnd().split("\n"),
    ...state === "failure" ? ["##[error]Process completed with exit code 1."] : [],
    "Cleaning up orphan processes",
  ];
  return "\uFEFF" + lines.map((line) => `${updatedAt.replace("Z", ".0000000Z")} ${line}\n`).join("");
}
