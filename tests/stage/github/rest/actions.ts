import { demand, demandGrant, demandRead } from "../access.ts";
import { isFinished, jobLog, jobsOf, progressOf, rerunFailedJobs } from "../checks.ts";
import { redirectTo } from "../downloads.ts";
import type { Check, Hub, Run } from "../state.ts";
import { type Call, created, notFound, paged, PAGING, type Route } from "./route.ts";

function runAt({ hub, login }: Call, id: string): Run {
  demandRead(hub, login, "actions");
  const run = hub.nodes.get(`WFR_${id}`);
  if (run?.kind !== "workflowRun") throw notFound();
  return run;
}

function jobAt({ hub, login }: Call, id: string): Check {
  demandRead(hub, login, "actions");
  const check = hub.nodes.get(`CR_${id}`);
  if (check?.kind !== "run" || !check.run) throw notFound();
  return check;
}

function runJson(hub: Hub, run: Run) {
  const { databaseId: id, name, event, sha, attempt, createdAt } = run;
  return { id, name, event, head_sha: sha, run_attempt: attempt, created_at: createdAt, ...progressOf(hub, run) };
}

function jobJson(job: Check) {
  const progress = isFinished(job)
    ? { status: "completed", conclusion: job.state }
    : { status: job.state, conclusion: null };
  return {
    id: job.databaseId,
    run_id: job.run!.databaseId,
    name: job.name,
    head_sha: job.sha,
    started_at: job.startedAt,
    ...progress,
    steps: [{ number: 1, name: job.step ?? "tests", ...progress }],
  };
}

export const ACTION_ROUTES: Route[] = [
  {
    at: "GET ~/actions/runs",
    takes: `head_sha ${PAGING}`,
    answer(call) {
      const { hub, login, input } = call, runs = hub.runs.get(input.head_sha) ?? [];
      demandRead(hub, login, "actions");
      return paged(
        call,
        runs,
        (run) => runJson(hub, run),
        (page) => ({ total_count: runs.length, workflow_runs: page }),
      );
    },
  },
  {
    at: "GET ~/actions/runs/:/jobs",
    takes: `filter ${PAGING}`,
    answer(call, id) {
      const all = jobsOf(call.hub, runAt(call, id));
      return paged(call, all, jobJson, (jobs) => ({ total_count: all.length, jobs }));
    },
  },
  {
    at: "POST ~/actions/runs/:/rerun-failed-jobs",
    answer(call, id) {
      demand(call.hub, call.login, "push", "RerunWorkflow");
      demandGrant(call.hub, call.login, "actions:write");
      rerunFailedJobs(call.hub, runAt(call, id));
      return created({});
    },
  },
  { at: "GET ~/actions/jobs/:", answer: (call, id) => jobJson(jobAt(call, id)) },
  {
    at: "GET ~/actions/jobs/:/logs",
    answer(call, id) {
      const job = jobAt(call, id);
      if (!isFinished(job)) throw notFound();
      const log = new Response(jobLog(job), { headers: { "content-type": "text/plain" } });
      return redirectTo(call.hub, "pipelines.actions.githubusercontent.com", log);
    },
  },
];
