import type { RepoSetup, Scenario } from "../scenario.ts";
import type { Bare } from "./bare.ts";

export const OWNER = "acme", NAME = "app", REPO = `${OWNER}/${NAME}`, DEFAULT_BRANCH = "main";
export const OPERATOR = "maintainer";
export const OPERATOR_TOKEN = "ghp_" + "Stage0MadeUp9Token".repeat(2);
export const BODY_LIMIT = 65_536;

/** Everything that the stand-in knows of one repository. */
export interface Hub {
  host: string;
  owner: string;
  name: string;
  /** `owner/name`. */
  slug: string;
  /** Every repository on the stage, this one too. The first is acme/app. */
  world: Hub[];
  scenario: Scenario;
  repo: RepoSetup;
  git: Bare;
  /** The bare repository's branches as last seen. */
  branches: Map<string, string>;
  threads: Map<number, Thread>;
  openPulls: Set<Pull>;
  /** By lower-case name. */
  labels: Map<string, Label>;
  /** By title. */
  milestones: Map<string, Milestone>;
  /** By commit. */
  checks: Map<string, Check[]>;
  /** By commit. */
  runs: Map<string, Run[]>;
  /** What redirects lead to, by address. */
  downloads: Map<string, Response>;
  /** How many API requests have come. */
  requests: number;
  /** By GraphQL id. */
  nodes: Map<string, Node>;
  gaps: Set<string>;
  lastNumber: number;
  lastTime: number;
  seeding: boolean;
  /** Called on every change that CI or the automatic maintainer may have to act on. */
  changed(): void;
}

export type Node = Thread | Label | Milestone | Comment | Review | ReviewThread | Check | Run;
export type Thread = Issue | Pull;

interface Identified {
  id: string;
  databaseId: number;
}

export interface Label extends Identified {
  kind: "label";
  name: string;
  color: string;
  description: string;
  createdAt: string;
}

export interface Milestone extends Identified {
  kind: "milestone";
  number: number;
  title: string;
}

export interface Writing extends Identified {
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  /** Oldest first. */
  edits: { editor: string; at: string; before: string; body: string }[];
}

export interface Comment extends Writing {
  kind: "comment";
  thread: Thread;
  /** Set on a comment on a line of a diff. */
  line?: { thread: ReviewThread; review: Review };
}

export interface Event {
  /** Its GraphQL type. */
  type: string;
  actor: string;
  at: string;
  /** On the machine's clock, in epoch milliseconds. 0 for what the scenario gave. */
  madeAt: number;
  details: Record<string, string | Label | undefined>;
}

export interface ThreadBase extends Writing {
  number: number;
  title: string;
  madeAt: number;
  closedAt?: string;
  labels: Label[];
  assignees: string[];
  milestone?: Milestone;
  comments: Comment[];
  events: Event[];
}

export interface Issue extends ThreadBase {
  kind: "issue";
  state: "open" | "closed";
  stateReason?: string;
  /** The other repository that it belongs to. */
  foreign?: string;
  parent?: Issue;
  subIssues: Issue[];
  blockedBy: Issue[];
  blocking: Issue[];
  closers: Set<Pull>;
}

export interface Pull extends ThreadBase {
  kind: "pull";
  state: "open" | "closed" | "merged";
  head: string;
  base: string;
  headSha: string;
  /** As on GitHub, this lags: it is the base's tip when the pull request was last pushed to or retargeted. */
  baseSha: string;
  draft: boolean;
  fork: boolean;
  queued?: boolean;
  /** The request that first asked whether this head and base can be merged. Only later ones are told. */
  mergeTest?: { of: string; askedIn: number };
  merge?: { sha: string; by: string };
  closes: Issue[];
  /** Logins, and teams as `acme/slug`. */
  reviewRequests: string[];
  reviews: Review[];
  reviewThreads: ReviewThread[];
}

export interface Review extends Writing {
  kind: "review";
  pull: Pull;
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED";
  sha: string;
  comments: Comment[];
}

export interface ReviewThread extends Identified {
  kind: "reviewThread";
  pull: Pull;
  path: string;
  line: number;
  sha: string;
  resolved: boolean;
  comments: Comment[];
}

/** A check run, or a commit status. */
export interface Check extends Identified {
  kind: "run" | "status";
  sha: string;
  name: string;
  /** In lower case: a run's status until it completes and then its conclusion, or a status's state. */
  state: string;
  startedAt: string;
  updatedAt: string;
  title?: string;
  summary?: string;
  url?: string;
  /** Set on a job of GitHub Actions. */
  run?: Run;
  creator?: string;
  step?: string;
  log?: string;
}

export interface Run extends Identified {
  kind: "workflowRun";
  sha: string;
  name: string;
  event: string;
  attempt: number;
  createdAt: string;
  hasMoreJobs?: boolean;
  /** Its conclusion, if it ended without a job. */
  neverStarted?: string;
  /** Runs these jobs. */
  rerun?(names: string[]): void;
}

/** GitHub's answer to a request that it will not carry out. */
export class Refusal extends Error {
  readonly status: number;
  /** How REST describes an invalid field. */
  readonly detail?: { resource: string; code: string; field?: string; message?: string };

  constructor(status: 400 | 403 | 404 | 405 | 409 | 410 | 422, message: string, detail?: Refusal["detail"]) {
    super(message);
    this.status = status;
    this.detail = detail;
  }
}

/** Refuses something that GitHub has and the stand-in lacks, and notes it for the report. */
export function gap(hub: Hub, what: string, status: 400 | 404 = 400): Refusal {
  const message = `The stage does not implement ${what}.`;
  hub.gaps.add(message);
  return new Refusal(status, message);
}

/** GitHub's form of a time, given in epoch milliseconds that make whole seconds. */
export const timestamp = (time: number): string => new Date(time).toISOString().replace(".000", "");

/** A timestamp in whole seconds, later than every one before it. */
export function tick(hub: Hub): string {
  hub.lastTime = Math.max(hub.lastTime + 1000, hub.seeding ? 0 : Math.floor(Date.now() / 1000) * 1000);
  return timestamp(hub.lastTime);
}

export const now = (hub: Hub): number => hub.seeding ? 0 : Date.now();

export function register<T extends Node>(hub: Hub, prefix: string, fields: Omit<T, keyof Identified>): T {
  const databaseId = 1_000_001 + 10_000_000 * hub.world.indexOf(hub) + hub.nodes.size;
  const node = { id: `${prefix}_${databaseId}`, databaseId, ...fields } as T;
  hub.nodes.set(node.id, node);
  return node;
}

export function writing(hub: Hub, author: string, body: string): Omit<Writing, keyof Identified> {
  checkLength("Body", body, BODY_LIMIT);
  const at = tick(hub);
  return { author, body, createdAt: at, updatedAt: at, edits: [] };
}

export function checkPresent(what: string, text: string | undefined): void {
  if (!text?.trim()) throw new Refusal(422, `${what} can't be blank`);
}

export function checkLength(what: string, text: string, limit: number): void {
  // GitHub counts code points, of which a text never has more than its length.
  if (text.length <= limit || [...text].length <= limit) return;
  throw new Refusal(422, `${what} is too long (maximum is ${limit} characters)`);
}

export function record(hub: Hub, thread: Thread, type: string, actor: string, details: Event["details"] = {}): void {
  thread.updatedAt = tick(hub);
  thread.events.push({ type, actor, at: thread.updatedAt, madeAt: now(hub), details });
  hub.changed();
}

export function threadAt(hub: Hub, number: number): Thread {
  const thread = hub.threads.get(number);
  if (!thread) throw new Refusal(404, `Could not resolve to an issue or pull request with the number of ${number}.`);
  return thread;
}

export function issueAt(hub: Hub, number: number): Issue {
  const thread = hub.threads.get(number);
  if (thread?.kind !== "issue") throw new Refusal(404, `Could not resolve to an Issue with the number of ${number}.`);
  return thread;
}

export function pullAt(hub: Hub, number: number): Pull {
  const thread = hub.threads.get(number);
  if (thread?.kind === "pull") return thread;
  throw new Refusal(404, `Could not resolve to a PullRequest with the number of ${number}.`);
}

export const issuesOf = (hub: Hub): Issue[] => [...hub.threads.values()].filter((thread) => thread.kind === "issue");
export const pullsOf = (hub: Hub): Pull[] => [...hub.threads.values()].filter((thread) => thread.kind === "pull");
export const repoUrl = (hub: Hub, repo = hub.slug): string => `https://${hub.host}/${repo}`;
export const repoId = (hub: Hub): string => `R_${hub.world.indexOf(hub) + 1}`;

/** Only the default branch is ever protected. */
export function protectionOf(hub: Hub, branch: string): RepoSetup["protection"] {
  return branch === DEFAULT_BRANCH ? hub.repo.protection : undefined;
}

export function threadUrl(hub: Hub, thread: Thread): string {
  if (thread.kind === "pull") return `${repoUrl(hub)}/pull/${thread.number}`;
  return `${repoUrl(hub, thread.foreign)}/issues/${thread.number}`;
}

export function commentUrl(hub: Hub, { thread, line, databaseId }: Comment): string {
  return `${threadUrl(hub, thread)}#${line ? "discussion_r" : "issuecomment-"}${databaseId}`;
}
