import { isBot, roleOf } from "../access.ts";
import { findLabel } from "../issues.ts";
import { DEFAULT_BRANCH, issueAt, issuesOf, OWNER, pullAt, pullsOf, REPO, repoUrl, threadAt } from "../state.ts";
import type { Hub, Issue, Pull, Thread } from "../state.ts";
import { objectView, refView } from "./commit.ts";
import { type Args, connection, type Context, none, ordered, type Resolver, type View } from "./connection.ts";
import { issueView } from "./issue.ts";
import { pullView } from "./pull.ts";
import { actorView, labelView } from "./writing.ts";

export const REPO_ID = "R_1";

export function ownerView(context: Context, login: string): View {
  return { ...actorView(context, login), __typename: login === OWNER ? "Organization" : "User" };
}

export function anyThreadView(context: Context, thread: Thread): View {
  return thread.kind === "issue" ? issueView(context, thread) : pullView(context, thread);
}

/** The stage's repository. Of any `other`, only the name is known. */
export function repositoryView(context: Context, other?: string): View {
  const { hub, login } = context, { repo } = hub;
  const nameWithOwner = other ?? REPO, [owner, name] = nameWithOwner.split("/");
  const naming = {
    __typename: "Repository",
    id: other ? `R_${other}` : REPO_ID,
    name,
    nameWithOwner,
    owner: () => ownerView(context, owner!),
    url: repoUrl(hub, nameWithOwner),
  };
  if (other) return naming;
  return Object.assign(naming, {
    databaseId: 1,
    description: "",
    sshUrl: `git@${hub.host}:${REPO}.git`,
    visibility: (repo.visibility ?? "private").toUpperCase(),
    isPrivate: repo.visibility !== "public",
    isEmpty: hub.branches.size === 0,
    isArchived: repo.archived ?? false,
    isFork: false,
    parent: null,
    hasIssuesEnabled: repo.hasIssues ?? true,
    hasWikiEnabled: false,
    viewerPermission: () => isBot(login) ? null : roleOf(hub, login).toUpperCase(),
    viewerCanAdminister: () => roleOf(hub, login) === "admin",
    deleteBranchOnMerge: repo.deleteBranchOnMerge ?? false,
    mergeCommitAllowed: true,
    squashMergeAllowed: true,
    rebaseMergeAllowed: true,
    autoMergeAllowed: false,
    defaultBranchRef: () => refView(context, DEFAULT_BRANCH, hub.branches.get(DEFAULT_BRANCH)),
    ref: ({ qualifiedName }: Args) => findRef(context, qualifiedName),
    refs: connection(
      ({ refPrefix, query }) =>
        [...hub.git.refs(refPrefix)].filter(([name]) => name.includes(query ?? "")).map(([name, sha]) => ({
          ...findRef(context, refPrefix + name, sha),
          name,
        })),
      (view) => view,
    ),
    object({ expression, oid }: Args) {
      const found = findObject(hub, expression ?? oid);
      return found && objectView(context, found);
    },
    label({ name }: Args) {
      const label = findLabel(hub, name);
      return label && labelView(context, label);
    },
    labels: connection(
      ({ query, orderBy }) =>
        ordered([...hub.labels].filter(([key]) => key.includes(query?.toLowerCase() ?? "")).map(([, l]) => l), orderBy),
      (label) => labelView(context, label),
    ),
    issueTemplates: () => issueTemplates(context),
    pullRequestTemplates: [],
    milestones: none,
    issue: ({ number }: Args) => issueView(context, issueAt(hub, number)),
    pullRequest: ({ number }: Args) => pullView(context, pullAt(hub, number)),
    issueOrPullRequest: ({ number }: Args) => anyThreadView(context, threadAt(hub, number)),
    issues: connection((args) => matchingIssues(hub, args), (issue) => issueView(context, issue)),
    pullRequests: pullConnection(context, () => pullsOf(hub)),
  });
}

/** Every snapshot asks for a dozen files of HEAD. A git process for each would be most of the stand-in's time. */
function findObject({ git, branches }: Hub, expression: string): string | undefined {
  const [path, tip] = [/^HEAD:(.*)$/s.exec(expression)?.[1], branches.get(DEFAULT_BRANCH)];
  return path === undefined || !tip ? git.resolve(expression) : git.objectAt(tip, path);
}

function findRef(context: Context, qualifiedName: string, sha?: string): View | null {
  const [, prefix = "refs/heads/", name] = qualifiedName.match(/^(refs\/\w+\/)?(.*)$/s)!;
  const target = sha ??
    (prefix === "refs/heads/" ? context.hub.branches.get(name!) : context.hub.git.resolve(qualifiedName));
  return refView(context, name!, target, prefix);
}

/** As on GitHub, a list of labels matches a thread that has any of them. */
function filtered<T extends Thread>(threads: T[], states?: string[], labels?: string[]): T[] {
  const wantedStates = states?.map((state) => state.toLowerCase()), wanted = labels?.map((name) => name.toLowerCase());
  return threads.filter((thread) =>
    (!wantedStates || wantedStates.includes(thread.state)) &&
    (!wanted || thread.labels.some((label) => wanted.includes(label.name.toLowerCase())))
  );
}

function matchingIssues(hub: Hub, { states, labels, orderBy, filterBy }: Args): Issue[] {
  const { createdBy, since, states: alsoStates, labels: alsoLabels } = filterBy ?? {};
  const issues = filtered(issuesOf(hub), states ?? alsoStates, labels ?? alsoLabels).filter((issue) =>
    (!createdBy || issue.author === createdBy) && (!since || Date.parse(issue.updatedAt) >= Date.parse(since))
  );
  return ordered(issues, orderBy);
}

export function pullConnection(context: Context, pulls: () => Pull[]): Resolver {
  return connection(({ states, labels, headRefName, baseRefName, orderBy }) => {
    const onBranches = (pull: Pull) =>
      pull.head === (headRefName ?? pull.head) && pull.base === (baseRefName ?? pull.base);
    return ordered(filtered(pulls(), states, labels).filter(onBranches), orderBy);
  }, (pull) => pullView(context, pull));
}

/** Markdown templates only: GitHub's API leaves issue forms out. */
function issueTemplates(context: Context): View[] {
  const { hub } = context, tip = hub.branches.get(DEFAULT_BRANCH);
  const paths = tip ? hub.git.files(tip).filter((path) => /^\.github\/ISSUE_TEMPLATE\/[^/]+\.md$/.test(path)) : [];
  return paths.map((path) => {
    const [, header = "", body] = hub.git.text(tip!, path)!.trimEnd().match(/^(?:---(.*?)\n---\s*)?(.*)$/s)!;
    const field = (key: string) => header.match(new RegExp(`^${key}:(.*(?:\\r?\\n\\s*-.*)*)`, "m"))?.[1] ?? "";
    const unquote = (text: string) => text.replace(/^[\s"'[-]+|[\s"'\]]+$/g, "");
    const labels = field("labels").split(/[,\n]/).flatMap((name) => findLabel(hub, unquote(name)) ?? []);
    return {
      filename: path.split("/").at(-1),
      name: unquote(field("name")),
      about: unquote(field("about")),
      title: unquote(field("title")),
      body,
      labels: connection(() => labels, (label) => labelView(context, label)),
    };
  });
}
