import { quickestFirst } from "../../core/grade.ts";
import { slug } from "../../core/address.ts";
import { openPulls } from "../../core/backlog/policy.ts";
import { labelProblems } from "../../core/backlog/problems.ts";
import { describeQueue } from "../../core/backlog/queue.ts";
import { type Action, describeAction } from "../../core/schedule/schedule.ts";
import { needsYou, type Todo } from "../../report/needs_you.ts";
import { SETUP_BRANCH } from "../setup/names.ts";
import type { Observation } from "./look.ts";
import { type Plan, plansOf } from "./plans.ts";
import { type IssueRow, issueRow, type PullRow, pullRow } from "./rows.ts";

/** Where a backlog stands. The terminal and `--json` show the same thing. */
export interface Report {
  repo: string;
  label?: string;
  summary: string;
  /** Every open issue, in the queue's order. */
  issues: IssueRow[];
  pulls: PullRow[];
  plans: Plan[];
  next: Next;
  needsYou: Todo[];
}

/** Drain's own decision, under the names that `drain --dry-run --json` gives it. */
export interface Next {
  action: Action["kind"];
  issue?: number;
  reason: string;
  text: string;
  /** Why drain would not start at all with these settings. */
  refusals: string[];
}

export function reportOf(seen: Observation): Report {
  const { snapshot, settings, queue } = seen;
  const setup = [snapshot.pulls, snapshot.othersPulls].flatMap((pulls) => pulls?.get(SETUP_BRANCH) ?? [])
    .filter(({ state }) => state === "open");
  return {
    repo: slug(snapshot.repo),
    label: settings.label || undefined,
    summary: describeQueue(queue),
    issues: [...queue].map(([issue, place]) => issueRow(issue, place, seen)),
    pulls: openPulls(snapshot, settings).toSorted((a, b) => quickestFirst(a.pull, b.pull)).map(({ number, pull }) =>
      pullRow(number, pull, seen)
    ),
    plans: plansOf(snapshot, seen.closed),
    next: nextOf(seen),
    needsYou: [
      ...needsYou(snapshot, settings, queue),
      ...setup.map(({ number, url }) => ({
        text: `Review and merge #${number}, which sets polako up`,
        command: `gh pr merge ${url}`,
      })),
    ],
  };
}

export function nextOf({ action, snapshot, settings }: Observation): Next {
  return {
    action: action.kind,
    issue: "issue" in action ? action.issue.number : undefined,
    reason: action.reason,
    text: describeAction(action),
    refusals: labelProblems(snapshot.repo, settings),
  };
}
