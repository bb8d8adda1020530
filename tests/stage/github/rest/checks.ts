// Each check run is the one job of a workflow run with the same id. One with a `url` is another service's.
import { demand, demandRead } from "../access.ts";
import { combinedState, isFinished, jobLog, setCheck } from "../checks.ts";
import { type Check, checkLength, type Hub } from "../state.ts";
import { commitAt } from "./contents.ts";
import { type Call, created, notFound, paged, PAGING, type Route } from "./route.ts";
import { checkRunJson, statusJson } from "./shapes.ts";

function checksAt(hub: Hub, ref: string, kind: Check["kind"]): Check[] {
  return (hub.checks.get(commitAt(hub, ref)) ?? []).filter((check) => check.kind === kind);
}

function jobAt({ hub, login }: Call, id: string): Check {
  demandRead(hub, login, "actions");
  const check = hub.nodes.get(`CR_${id}`);
  if (check?.kind !== "run") throw notFound();
  return check;
}

export const CHECK_ROUTES: Route[] = [
  {
    at: "GET ~/commits/*/check-runs",
    takes: `filter ${PAGING}`,
    answer(call, ref) {
      demandRead(call.hub, call.login, "checks");
      const runs = checksAt(call.hub, ref, "run");
      const wrap = (check_runs: unknown[]) => ({ total_count: runs.length, check_runs });
      return paged(call, runs, (run) => checkRunJson(call.hub, run), wrap);
    },
  },
  {
    at: "GET ~/commits/*/status",
    takes: PAGING,
    answer(call, ref) {
      demandRead(call.hub, call.login, "statuses");
      const all = checksAt(call.hub, ref, "status"), sha = commitAt(call.hub, ref);
      // As on GitHub, a commit with no statuses is pending.
      const state = all.length > 0 ? combinedState(all).toLowerCase() : "pending";
      return paged(call, all, statusJson, (statuses) => ({ state, sha, total_count: all.length, statuses }));
    },
  },
  {
    at: "POST ~/statuses/:",
    takes: "state context description target_url",
    answer({ hub, login, input: { state, context = "default", description, target_url } }, sha) {
      demand(hub, login, "push", "CreateStatus");
      demandRead(hub, login, "statuses");
      checkLength("Description", description ?? "", 140);
      const details = { summary: description, url: target_url };
      return created(statusJson(setCheck(hub, "status", commitAt(hub, sha), context, state, details)));
    },
  },
  {
    at: "GET ~/actions/runs",
    takes: `head_sha ${PAGING}`,
    answer(call) {
      demandRead(call.hub, call.login, "actions");
      const runs = checksAt(call.hub, call.input.head_sha, "run").filter(({ url }) => !url);
      const shape = (check: Check) => {
        const { id, status, conclusion, head_sha } = checkRunJson(call.hub, check);
        return { id, status, conclusion, head_sha, name: "CI", event: check.event ?? "pull_request" };
      };
      return paged(call, runs, shape, (workflow_runs) => ({ total_count: runs.length, workflow_runs }));
    },
  },
  {
    at: "GET ~/actions/runs/:/jobs",
    takes: PAGING,
    answer: (call, id) => ({ total_count: 1, jobs: [checkRunJson(call.hub, jobAt(call, id))] }),
  },
  {
    at: "GET ~/actions/jobs/:",
    answer(call, id) {
      const check = jobAt(call, id);
      const step = { number: 1, name: check.step ?? "tests", conclusion: isFinished(check) ? check.state : null };
      return { id: check.databaseId, name: check.name, head_sha: check.sha, steps: [step] };
    },
  },
  {
    at: "GET ~/actions/jobs/:/logs",
    answer(call, id) {
      const check = jobAt(call, id);
      if (!isFinished(check)) throw notFound();
      return new Response(jobLog(check), { headers: { "content-type": "text/plain" } });
    },
  },
];
