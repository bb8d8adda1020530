// Views of the checks on a commit.
import { demandRead } from "../access.ts";
import { combinedState, detailsUrl, isFinished, jobsOf, progressOf } from "../checks.ts";
import { demandsOn } from "../rules.ts";
import { type Check, DEFAULT_BRANCH, repoUrl, type Run } from "../state.ts";
import { connection, none } from "./connection.ts";
import type { Args, Context, Resolver, View } from "./view.ts";
import { actorView } from "./writing.ts";

export function rollupView(context: Context, sha: string): View | null {
  const checks = context.hub.checks.get(sha);
  if (!checks) return null;
  demandRead(context.hub, context.login, "statuses");
  const ofKind = (kind: Check["kind"]) => checks.filter((check) => check.kind === kind);
  const byState = (kind: Check["kind"]) =>
    [...Map.groupBy(ofKind(kind), (check) => check.state.toUpperCase())].map(([state, { length }]) => ({
      state,
      count: length,
    }));
  return {
    state: combinedState(checks),
    contexts: connection(() => checks, (check) => (check.kind === "run" ? runView : statusView)(context, check), {
      checkRunCount: ofKind("run").length,
      checkRunCountsByState: byState("run"),
      statusContextCount: ofKind("status").length,
      statusContextCountsByState: byState("status"),
    }),
  };
}

function isRequired({ hub }: Context, check: Check) {
  return ({ pullRequestId, pullRequestNumber }: Args) =>
    Boolean(pullRequestId ?? pullRequestNumber) && demandsOn(hub, DEFAULT_BRANCH).checks.includes(check.name);
}

function runView(context: Context, check: Check): View {
  demandRead(context.hub, context.login, "checks");
  const { id, databaseId, name, startedAt, title, summary, step = "tests" } = check;
  const finished = isFinished(check), state = check.state.toUpperCase(), url = detailsUrl(context.hub, check);
  const progress = { status: finished ? "COMPLETED" : state, conclusion: finished ? state : null };
  const steps = [
    { number: 1, name: "Set up job", status: "COMPLETED", conclusion: "SUCCESS" },
    { number: 2, name: `Run ${step}`, ...progress },
  ];
  return {
    __typename: "CheckRun",
    ...{ id, databaseId, name, startedAt, title, summary, url, ...progress },
    text: null,
    completedAt: finished ? check.updatedAt : null,
    detailsUrl: url,
    isRequired: isRequired(context, check),
    annotations: none,
    steps: connection(() => steps, (view) => view),
    checkSuite: () => suiteView(context, check.run),
  };
}

/** Every installed app gets a suite on every commit, which stays queued if the app has nothing to say. */
export function suiteConnection(context: Context, sha: string): Resolver {
  const suites = () => [undefined, ...context.hub.runs.get(sha) ?? []];
  return connection(suites, (run) => suiteView(context, run));
}

function suiteView({ hub, login }: Context, run: Run | undefined): View {
  demandRead(hub, login, "checks");
  if (!run) {
    const app = { name: "Elsewhere", slug: "elsewhere" };
    return { status: "QUEUED", conclusion: null, workflowRun: null, app, checkRuns: none };
  }
  const { status, conclusion } = progressOf(hub, run), { databaseId, event, name, attempt, createdAt } = run;
  const url = `${repoUrl(hub)}/actions/runs/${databaseId}`;
  return {
    status: status.toUpperCase(),
    conclusion: conclusion?.toUpperCase(),
    createdAt,
    workflowRun: { databaseId, url, event, runAttempt: attempt, workflow: { name } },
    app: { name: "GitHub Actions", slug: "github-actions" },
    checkRuns: connection(() => jobsOf(hub, run), ({ name }) => ({ name })),
  };
}

function statusView(context: Context, check: Check): View {
  return {
    __typename: "StatusContext",
    id: check.id,
    context: check.name,
    state: check.state.toUpperCase(),
    description: check.summary,
    creator: () => check.creator && actorView(context, check.creator),
    targetUrl: check.url,
    createdAt: check.updatedAt,
    isRequired: isRequired(context, check),
  };
}
