/** Builders for unit tests of the pure decisions. Each gives a plain, healthy value, with overrides. */
import type { Policy } from "../lib/core/backlog/policy.ts";
import type {
  Check,
  Comment,
  Issue,
  Pull,
  PullDetail,
  Repository,
  Snapshot,
  Thread,
} from "../lib/core/backlog/snapshot.ts";
import type { Role } from "../lib/adapters/github/roles.ts";

/** The account that polako runs as. */
export const VIEWER = "maintainer";

/** A time, so many minutes into the story. Pull requests open at 0, and a snapshot is taken at 600. */
export function at(minutes: number): string {
  return new Date(Date.UTC(2026, 0, 1) + minutes * 60_000).toISOString().replace(".000", "");
}

export function anIssue(number: number, more: Partial<Issue> = {}): Issue {
  return {
    id: `I_${number}`,
    number,
    title: `Issue ${number}`,
    body: "",
    author: VIEWER,
    labels: [],
    children: { total: 0, completed: 0 },
    blockers: [],
    events: [],
    ...more,
  };
}

/** The open pull request of an issue, numbered 100 above it. One that is not open ended at minute 10. */
export function aPull(issue: number, more: Partial<Pull> = {}): Pull {
  const { number = issue + 100, state = "open" } = more;
  return {
    id: `PR_${number}`,
    number,
    title: `Work on issue ${issue}`,
    url: `https://github.com/acme/app/pull/${number}`,
    author: VIEWER,
    state,
    draft: false,
    branch: `issue-${issue}`,
    head: String(number).padEnd(40, "a"),
    base: "main",
    openedAt: at(0),
    endedAt: state === "open" ? undefined : at(10),
    ...more,
  };
}

export function aCheck(state: string, more: Partial<Check> = {}): Check {
  const { name = "ci" } = more;
  return { name, key: name, state, startedAt: at(1), id: 1, summary: "", ...more };
}

export function aComment(body: string, minute: number, author = VIEWER): Comment {
  return { author, body, at: at(minute) };
}

/** Green, mergeable and without a word on it. */
export function aDetail(more: Partial<PullDetail> = {}): PullDetail {
  return {
    labels: [],
    mergeable: "yes",
    checks: [aCheck("SUCCESS")],
    committedAt: at(0),
    commits: [],
    baseCommit: "b".repeat(40),
    baseChecks: [],
    comments: [],
    reviews: [],
    unresolved: [],
    ...more,
  };
}

interface SnapshotParts {
  issues?: Issue[];
  pulls?: Pull[];
  /** By issue. */
  threads?: Record<number, Thread>;
  /** By pull request. An open one that is left out gets `aDetail()`. */
  pullDetails?: Record<number, PullDetail>;
  roles?: Record<string, Role>;
  repo?: Partial<Repository>;
  hasAllPulls?: boolean;
  now?: number;
}

export function aSnapshot(
  { issues = [], pulls = [], threads, pullDetails, roles, repo, ...more }: SnapshotParts = {},
): Snapshot {
  const open = pulls.filter(({ state }) => state === "open");
  return {
    repo: {
      host: "github.com",
      owner: "acme",
      name: "app",
      id: "R_1",
      url: "https://github.com/acme/app",
      viewer: VIEWER,
      isPublic: false,
      canPush: true,
      defaultBranch: { name: "main", commit: "b".repeat(40) },
      labels: new Map(),
      files: new Map(),
      has: { subIssues: true, dependencies: true },
      ...repo,
    },
    issues: new Map(issues.toSorted((a, b) => a.number - b.number).map((issue) => [issue.number, issue])),
    pulls: Map.groupBy(pulls.toSorted((a, b) => a.number - b.number), ({ branch }) => branch),
    hasAllPulls: true,
    threads: new Map(byNumber(threads)),
    pullDetails: new Map([...open.map(({ number }) => [number, aDetail()] as const), ...byNumber(pullDetails)]),
    roles: new Map(Object.entries(roles ?? {})),
    now: Date.parse(at(600)),
    ...more,
  };
}

function byNumber<T>(table: Record<number, T> = {}): [number, T][] {
  return Object.entries(table).map(([number, value]) => [Number(number), value]);
}

export function aPolicy(more: Partial<Policy> = {}): Policy {
  const defaults = { reviewLabel: "in-review", branchPrefix: "issue-", strictOrder: false, retries: 3 };
  return { label: undefined, skip: [], trustedBots: [], ...defaults, ...more };
}
