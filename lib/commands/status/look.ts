import type { Client } from "../../adapters/github/client.ts";
import { COMMENT, nodesOf, type Page, type RawComment, toComment } from "../../adapters/github/fields.ts";
import type { Observer } from "../../adapters/github/observer.ts";
import { firstPage, type List, repositoryQuery } from "../../adapters/github/pages.ts";
import { type Part, readDetails, within } from "../../adapters/github/read_details.ts";
import type { Invocation } from "../../config/args.ts";
import type { Settings } from "../../config/options.ts";
import { CONFIG_FILE, loadSettings } from "../../config/settings.ts";
import { needsOf } from "../../core/backlog/needs.ts";
import { type Queue, queueOf, withStanding } from "../../core/backlog/queue.ts";
import type { Comment, Snapshot } from "../../core/backlog/snapshot.ts";
import { type Action, nextAction, schedule } from "../../core/schedule/schedule.ts";
import { previewSchedule } from "../../engine/loop/observe.ts";
import { existingOf, ISSUE_FIELDS, type IssueNode } from "../intake/existing.ts";
import { planOf } from "../intake/footer.ts";
import type { Closed } from "./plans.ts";

/** All that status knows: drain's own snapshot and decision, and what only a report needs. */
export interface Observation {
  snapshot: Snapshot;
  settings: Settings;
  queue: Queue;
  action: Action;
  /** The latest comments of parked issues. */
  parks: Map<number, Comment[]>;
  closed: Closed;
  /** What the number that was asked about stands for, when it is not an open issue. */
  other?: Other;
}

type Found = Pick<Observation, "parks" | "closed" | "other">;

export interface Other {
  title: string;
  url: string;
  closedAt: string | null;
  stateReason?: string | null;
  /** Only a pull request has these. */
  headRefName?: string;
  isCrossRepository?: boolean;
}

/** More than a terminal shows, and few enough for one request. */
const MAX_PARK_REASONS = 100;
const MAX_CLOSED = 1_000;
const CLOSED: List = {
  field: "issues",
  args: "states: CLOSED, orderBy: { field: CREATED_AT, direction: DESC }",
  node: ISSUE_FIELDS,
};

/** Completes a snapshot. Whatever the lists call for goes into one request, and none is made if they say it all. */
export async function look(
  observer: Observer,
  snapshot: Snapshot,
  invocation: Invocation,
  number?: number,
): Promise<Observation> {
  const { settings } = await loadSettings(invocation, snapshot.repo.files.get(CONFIG_FILE));
  const found: Found = { parks: new Map(), closed: { issues: [], isAll: true } };
  const listed = queueOf(snapshot, settings);
  const parked = withStanding(listed, "parked").filter((issue) => !number || issue.number === number);
  const parts = [
    ...parked.slice(0, MAX_PARK_REASONS).map((issue) => parkPart(snapshot, issue.number, found)),
    ...number ? otherParts(snapshot, number, found) : closedParts(observer.client, snapshot, found),
  ];
  // With more ended pull requests than one list holds, only its own thread confirms the next issue.
  const guess = nextAction(schedule(snapshot, settings));
  const likely = ["issue" in guess ? guess.issue : undefined, withStanding(listed, "ready")[0]];
  const wanted = snapshot.hasAllPulls ? [] : [...likely, snapshot.issues.get(number ?? 0)];
  const needs = needsOf(snapshot, settings, wanted.flatMap((issue) => issue?.number ?? []));
  await readDetails(observer.client, snapshot, settings, needs, parts);
  const next = await previewSchedule(observer, snapshot, settings);
  return { ...found, snapshot, settings, action: nextAction(next), queue: next.queue };
}

function part<T>({ repo }: Snapshot, selection: string, take: (answer: T) => unknown): Part {
  return { selection: within(repo, selection), weight: 0, take: async (answer) => void await take(answer) };
}

function parkPart(snapshot: Snapshot, number: number, found: Found): Part {
  return part<{ issue: { comments: Page<RawComment> } | null }>(
    snapshot,
    `issue(number: ${number}) { comments(last: 50) { nodes { ${COMMENT} } } }`,
    ({ issue }) => found.parks.set(number, nodesOf(issue?.comments).map(toComment)),
  );
}

/** What a number stands for, unless it is an open issue. */
function otherParts(snapshot: Snapshot, number: number, found: Found): Part[] {
  if (snapshot.issues.has(number)) return [];
  const selection = `other: issueOrPullRequest(number: ${number}) {
    ... on Issue { title url closedAt stateReason }
    ... on PullRequest { title url closedAt headRefName isCrossRepository }
  }`;
  return [part<{ other: Other | null }>(snapshot, selection, ({ other }) => found.other = other ?? undefined)];
}

/** The closed issues, if an open one belongs to a plan. */
function closedParts(client: Client, snapshot: Snapshot, found: Found): Part[] {
  const planned = snapshot.issues.values().find((issue) => planOf(issue, snapshot.repo.viewer));
  if (!planned) return [];
  return [part<{ issues: Page<IssueNode> }>(snapshot, firstPage(CLOSED), async ({ issues }) => {
    found.closed = await readClosed(client, snapshot, issues, planned.number);
  })];
}

/** A plan's issues are filed together, so the reading stops a hundred numbers before the oldest one known. */
async function readClosed(client: Client, { repo }: Snapshot, first: Page<IssueNode>, oldest: number): Promise<Closed> {
  const issues: Closed["issues"] = [];
  for (let page: Page<IssueNode> = first;;) {
    issues.push(...nodesOf(page).map(existingOf));
    oldest = Math.min(oldest, issues.findLast(({ doc }) => doc)?.number ?? oldest);
    const isAll = !page.pageInfo?.hasNextPage;
    if (isAll || issues.length >= MAX_CLOSED || issues.at(-1)!.number < oldest - 100) return { issues, isAll };
    const query = repositoryQuery("ClosedIssues", firstPage(CLOSED, "after: $after"), ", $after: String!");
    const variables = { owner: repo.owner, name: repo.name, after: page.pageInfo!.endCursor };
    page = (await client.query<{ repository: { issues: Page<IssueNode> } }>(query, variables)).repository.issues;
  }
}
