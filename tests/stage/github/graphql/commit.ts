// Views of git's objects and refs, and of the checks on a commit.
import { demandRead } from "../access.ts";
import { combinedState, detailsUrl, isFinished } from "../checks.ts";
import { type Check, DEFAULT_BRANCH, pullsOf, repoUrl } from "../state.ts";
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
    case "blob": {
      const bytes = git.bytes(["cat-file", "blob", oid]), isBinary = bytes.subarray(0, 8000).includes(0);
      const text = isBinary
        ? null
        : new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, TEXT_LIMIT));
      const isTruncated = !isBinary && bytes.length > TEXT_LIMIT;
      return { ...common, __typename: "Blob", byteSize: bytes.length, isBinary, isTruncated, text };
    }
    default:
      return null;
  }
}

function treeEntries(context: Context, tree: string): View[] {
  const listing = context.hub.git.ask("ls-tree", "-z", "--long", tree)!;
  return listing.split("\0").filter(Boolean).map((entry) => {
    const [, mode, type, oid, size, name] = entry.match(/^(\d+) (\w+) (\w+) +(\S+)\t(.*)$/s)!;
    const object = () => objectView(context, oid!);
    return { name, type, oid, mode: parseInt(mode!, 8), size: Number(size) || 0, object };
  });
}

export function commitView(context: Context, oid: string): View {
  const { hub } = context;
  const show = (format: string) => () => hub.git.describe(oid, format);
  const date = (format: string) => () => new Date(1000 * Number(show(format)())).toISOString().replace(".000", "");
  const author = { name: show("%an"), email: show("%ae"), date: date("%at"), user: null };
  return {
    __typename: "Commit",
    id: `C_${oid}`,
    oid,
    abbreviatedOid: oid.slice(0, 7),
    url: `${repoUrl(hub)}/commit/${oid}`,
    message: show("%B"),
    messageHeadline: show("%s"),
    messageBody: show("%b"),
    authoredDate: date("%at"),
    committedDate: date("%ct"),
    author,
    authors: connection(() => [author], (view) => view),
    committer: { name: show("%cn"), email: show("%ce"), date: date("%ct"), user: null },
    parents: connection(() => show("%P")().split(" ").filter(Boolean), (sha) => commitView(context, sha)),
    tree: () => objectView(context, show("%T")()),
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
