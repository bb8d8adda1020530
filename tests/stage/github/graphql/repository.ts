import { isBot, roleOf } from "../access.ts";
import { findLabel } from "../labels.ts";
import { milestonesOf } from "../people.ts";
import { DEFAULT_BRANCH, type Hub, issueAt, pullAt, pullsOf, repoId, repoUrl, threadAt } from "../state.ts";
import { objectView, refView } from "./commit.ts";
import { connection, ordered } from "./connection.ts";
import { issueConnection, pullConnection } from "./lists.ts";
import type { Args, Context, View } from "./view.ts";
import { ownerView } from "./writing.ts";

/** All that is known of a repository other than the stage's. */
export function namedRepositoryView(context: Context, nameWithOwner: string): View {
  const [owner, name] = nameWithOwner.split("/");
  return {
    __typename: "Repository",
    id: `R_${nameWithOwner}`,
    name,
    nameWithOwner,
    owner: () => ownerView(context, owner!),
    url: repoUrl(context.hub, nameWithOwner),
  };
}

export function repositoryView(context: Context): View {
  const { hub, login, view } = context, { repo } = hub;
  return Object.assign(namedRepositoryView(context, hub.slug), {
    id: repoId(hub),
    databaseId: 1,
    description: "",
    sshUrl: `git@${hub.host}:${hub.slug}.git`,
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
    refs: connection((args) => matchingRefs(context, args), (ref) => ref),
    object({ expression, oid }: Args) {
      const found = findObject(hub, expression ?? oid);
      return found && objectView(context, found);
    },
    label({ name }: Args) {
      const label = findLabel(hub, name);
      return label && view(label);
    },
    labels: connection(({ query, orderBy }) => {
      const matching = [...hub.labels.values()].filter(({ name }) => contains(name, query));
      return ordered(hub, matching, orderBy);
    }, view),
    rulesets: connection(({ includeParents: _ }) => repo.rules ? [{ name: "Rules" }] : [], (ruleset) => ruleset),
    issueTemplates: () => issueTemplates(context),
    pullRequestTemplates: () => pullRequestTemplates(hub),
    milestones: connection(({ query, states }) => {
      const open = !states || states.includes("OPEN");
      return milestonesOf(hub).filter(({ title }) => open && contains(title, query));
    }, view),
    milestone({ number }: Args) {
      const milestone = milestonesOf(hub)[number - 1];
      return milestone && view(milestone);
    },
    issue: ({ number }: Args) => view(issueAt(hub, number)),
    pullRequest: ({ number }: Args) => view(pullAt(hub, number)),
    issueOrPullRequest: ({ number }: Args) => view(threadAt(hub, number)),
    issues: issueConnection(context),
    pullRequests: pullConnection(context, () => pullsOf(hub)),
  });
}

function contains(name: string, query?: string | null): boolean {
  return name.toLowerCase().includes(query?.toLowerCase() ?? "");
}

/** Every snapshot asks for a dozen files of HEAD. A git process for each would be most of the stand-in's time. */
function findObject({ git, branches }: Hub, expression: string): string | undefined {
  const path = expression.match(/^HEAD:(.*)$/s)?.[1], tip = branches.get(DEFAULT_BRANCH);
  return path === undefined || !tip ? git.resolve(expression) : git.objectAt(tip, path);
}

function matchingRefs(context: Context, { refPrefix, query }: Args): View[] {
  const refs = [...context.hub.git.refs(refPrefix)].filter(([name]) => name.includes(query ?? ""));
  return refs.map(([name, sha]) => ({ ...findRef(context, refPrefix + name, sha), name }));
}

function findRef(context: Context, qualifiedName: string, sha?: string): View | null {
  const [, prefix = "refs/heads/", name] = qualifiedName.match(/^(refs\/\w+\/)?(.*)$/s)!;
  const target = sha ??
    (prefix === "refs/heads/" ? context.hub.branches.get(name!) : context.hub.git.resolve(qualifiedName));
  return refView(context, name!, target, prefix);
}

function pullRequestTemplates({ git, branches }: Hub): View[] {
  const tip = branches.get(DEFAULT_BRANCH),
    pattern = /^(\.github\/|docs\/)?pull_request_template(\/[^/]+)?\.(md|txt)$/i;
  const paths = tip ? git.files(tip).filter((path) => pattern.test(path)) : [];
  return paths.map((path) => ({ filename: path.split("/").at(-1), body: git.text(tip!, path) }));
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
      labels: connection(() => labels, context.view),
    };
  });
}
