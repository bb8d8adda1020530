// Views of the checks on a commit.
import { demandRead } from "../access.ts";
import { combinedState, detailsUrl, isFinished } from "../checks.ts";
import type { Check } from "../state.ts";
import { connection, none } from "./connection.ts";
import type { Args, Context, View } from "./view.ts";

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
    Boolean((pullRequestId ?? pullRequestNumber) && hub.repo.protection?.checks?.includes(check.name));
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
  const workflowRun = { databaseId, url, event: check.event ?? "pull_request", workflow: { name: "CI" } };
  return {
    __typename: "CheckRun",
    ...{ id, databaseId, name, startedAt, title, summary, url, ...progress },
    text: null,
    completedAt: finished ? check.updatedAt : null,
    detailsUrl: url,
    isRequired: isRequired(context, check),
    annotations: none,
    steps: connection(() => steps, (view) => view),
    checkSuite: { ...progress, workflowRun, app: { name: "GitHub Actions", slug: "github-actions" } },
  };
}

function statusView(context: Context, check: Check): View {
  return {
    __typename: "StatusContext",
    id: check.id,
    context: check.name,
    state: check.state.toUpperCase(),
    description: check.summary,
    targetUrl: check.url,
    createdAt: check.updatedAt,
    isRequired: isRequired(context, check),
  };
}
