// Views of git's objects and refs, and of the checks on a commit.
import { demandRead } from "../access.ts";
import { combinedState, detailsUrl, isFinished } from "../checks.ts";
import type { Person } from "../git_output.ts";
import { type Check, DEFAULT_BRANCH, pullsOf, repoUrl, timestamp } from "../state.ts";
import { type Args, connection, type Context, none, type View } from "./connection.ts";
import { pullConnection } from "./repository.ts";

/** GitHub cuts a blob's text at this size. */
const TEXT_LIMIT = 512_000;

export function refView(context: Context, name: string, sha?: string, prefix = "refs/heads/"): View | null {
  if (!sha) return null;
  const { hub } = context, isBranch = prefix === "refs/heads/";
  const protection = isBranch && name === DEFAULT_BRANCH ? hub.repo.protection : undefined;
  const rule = protection && {
    pattern: name,
    allowsDeletions: false,
    allowsForcePushes: false,
    requiresApprovingReviews: Boolean(protection.reviews),
    requiredApprovingReviewCount: protection.reviews ?? 0,
    requiresStatusChecks: Boolean(protection.checks?.length),
    requiresStrictStatusChecks: false,
    requiredStatusCheckContexts: protection.checks ?? [],
    requiresLinearHistory: false,
    requiresSignatures: false,
  };
  return {
    __typename: "Ref",
    id: `REF_${prefix}${name}`,
    name,
    prefix,
    target: () => isBranch ? commitView(context, sha) : objectView(context, sha),
    branchProtectionRule: rule,
    refUpdateRule: rule,
    rules: none,
    associatedPullRequests: pullConnection(context, () => pullsOf(hub).filter((p) => !p.fork && p.head === name)),
  };
}

export function objectView(context: Context, oid: string): View | null {
  const { git } = context.hub;
  const common = { id: `O_${oid}`, oid, abbreviatedOid: oid.slice(0, 7) };
  switch (git.typeOf(oid)) {
    case "commit":
      return commitView(context, oid);
    case "tag":
      return { ...common, __typename: "Tag", target: () => objectView(context, git.resolve(`${oid}^{}`)!) };
    case "tree":
      return { ...common, __typename: "Tree", entries: () => treeEntries(context, oid) };
    case "blob":
      return { ...common, ...blobView(git.blob(oid)) };
    default:
      return null;
  }
}

function blobView(bytes: Uint8Array): View {
  const isBinary = bytes.subarray(0, 8000).includes(0);
  const text = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, TEXT_LIMIT));
  const isTruncated = !isBinary && bytes.length > TEXT_LIMIT;
  return { __typename: "Blob", byteSize: bytes.length, isBinary, isTruncated, text: isBinary ? null : text };
}

function treeEntries(context: Context, tree: string): View[] {
  const { git } = context.hub;
  return git.children(tree).map(({ path, type, oid, mode }) => ({
    name: path,
    type,
    oid,
    mode,
    size: () => type === "blob" ? git.blob(oid).length : 0,
    object: () => objectView(context, oid),
  }));
}

function personView({ name, email, time }: Person): View {
  return { name, email, date: timestamp(time), user: null };
}

export function commitView(context: Context, oid: string): View {
  const { hub } = context, commit = () => hub.git.commit(oid);
  return {
    __typename: "Commit",
    id: `C_${oid}`,
    oid,
    abbreviatedOid: oid.slice(0, 7),
    url: `${repoUrl(hub)}/commit/${oid}`,
    message: () => commit().message,
    messageHeadline: () => commit().subject,
    messageBody: () => commit().body,
    authoredDate: () => timestamp(commit().author.time),
    committedDate: () => timestamp(commit().committer.time),
    author: () => personView(commit().author),
    authors: connection(() => [commit().author], personView),
    committer: () => personView(commit().committer),
    parents: connection(() => commit().parents, (sha) => commitView(context, sha)),
    tree: () => objectView(context, commit().tree),
    statusCheckRollup: () => rollupView(context, oid),
  };
}

export function rollupView(context: Context, sha: string): View | null {
  const checks = context.hub.checks.get(sha);
  if (!checks) return null;
  demandRead(context.hub, context.login, "statuses");
  const tally = (kind: Check["kind"]) => checks.filter((check) => check.kind === kind);
  const byState = (kind: Check["kind"]) =>
    [...Map.groupBy(tally(kind), (check) => check.state.toUpperCase())].map(([state, { length }]) => ({
      state,
      count: length,
    }));
  return {
    state: combinedState(checks),
    contexts: connection(() => checks, (check) => (check.kind === "run" ? runView : statusView)(context, check), {
      checkRunCount: tally("run").length,
      checkRunCountsByState: byState("run"),
      statusContextCount: tally("status").length,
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
