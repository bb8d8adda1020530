// Checks, and the runs of GitHub Actions. Each job of a run is a check. A run that could not start has none.
import { type Check, type Hub, Refusal, register, repoUrl, type Run, tick } from "./state.ts";

export type CheckDetails = Partial<Pick<Check, "title" | "summary" | "url" | "creator" | "step" | "log">>;

const UNFINISHED = ["queued", "in_progress", "waiting", "pending", "requested", "expected"];
const PASSED = ["success", "neutral", "skipped"];
const FAILED = ["failure", "timed_out", "cancelled", "action_required", "startup_failure", "stale"];
const STATES = { run: [...UNFINISHED, ...PASSED, ...FAILED], status: ["pending", "success", "failure", "error"] };

export const isFinished = (check: Check): boolean => !UNFINISHED.includes(check.state);

/** Adds a check to a commit, or updates the one of that name. A check run with a `url` is not of GitHub Actions. */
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
      run: kind === "run" && !details.url ? runOf(hub, sha) : undefined,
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
  const runs = hub.runs.get(sha) ?? [];
  return combinedState(hub.checks.get(sha) ?? []) === "SUCCESS" &&
    runs.every((run) => progressOf(hub, run).conclusion === "success");
}

export function hasPassed(hub: Hub, sha: string, name: string): boolean {
  return hub.checks.get(sha)?.some((check) => check.name === name && PASSED.includes(check.state)) ?? false;
}

export function detailsUrl(hub: Hub, { url, run, databaseId }: Check): string {
  return url ?? `${repoUrl(hub)}/actions/runs/${run?.databaseId}/job/${databaseId}`;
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

/** The run of a workflow on a commit. It is begun if there is none. */
export function runOf(hub: Hub, sha: string, name = "CI", event = "pull_request"): Run {
  const runs = hub.runs.get(sha) ?? [];
  const known = runs.find((run) => run.name === name);
  if (known) return known;
  const run = register<Run>(hub, "WFR", { kind: "workflowRun", sha, name, event, attempt: 1, createdAt: tick(hub) });
  hub.runs.set(sha, [...runs, run]);
  return run;
}

export const jobsOf = (hub: Hub, run: Run): Check[] => (hub.checks.get(run.sha) ?? []).filter((job) => job.run === run);

/** In lower case, as REST has them. */
export function progressOf(hub: Hub, run: Run): { status: string; conclusion: string | null } {
  const jobs = jobsOf(hub, run);
  if (run.neverStarted) return { status: "completed", conclusion: run.neverStarted };
  if (jobs.length === 0) return { status: "queued", conclusion: null };
  if (jobs.some(({ state }) => state === "waiting")) return { status: "waiting", conclusion: null };
  if (run.hasMoreJobs || !jobs.every(isFinished)) return { status: "in_progress", conclusion: null };
  const ended = ["failure", "cancelled", "action_required"].find((word) => jobs.some(({ state }) => state === word));
  return { status: "completed", conclusion: ended ?? combinedState(jobs).toLowerCase() };
}

/** Each failed job runs again, under a new id. One that a story set by hand ends as it did before. */
export function rerunFailedJobs(hub: Hub, run: Run): void {
  if (progressOf(hub, run).status !== "completed") throw new Refusal(403, "This workflow is already running");
  const failed = jobsOf(hub, run).filter((job) => combinedState([job]) === "FAILURE");
  if (failed.length === 0) throw new Refusal(403, "This workflow run cannot be retried");
  run.attempt++;
  const again = failed.map(({ id: _id, databaseId: _databaseId, ...job }) =>
    register<Check>(hub, "CR", { ...job, startedAt: tick(hub), state: run.rerun ? "queued" : job.state })
  );
  hub.checks.set(run.sha, [...hub.checks.get(run.sha)!.filter((check) => !failed.includes(check)), ...again]);
  run.rerun?.(again.map(({ name }) => name));
}
