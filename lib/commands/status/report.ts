import { type Action, describeAction } from "../../core/backlog/decide.ts";
import { openPulls } from "../../core/backlog/policy.ts";
import { gateProblems } from "../../core/backlog/problems.ts";
import { describeQueue } from "../../core/backlog/queue.ts";
import { slug } from "../../core/address.ts";
import { needsYou, type Todo } from "../../report/needs_you.ts";
import { SETUP_BRANCH } from "../setup/names.ts";
import type { Sight } from "./look.ts";
import { type Plan, plansOf } from "./plans.ts";
import { type IssueRow, issueRow, type PullRow, pullRow } from "./rows.ts";

/** Where a backlog stands. The terminal and `--json` show the same thing. */
export interface Report {
  repo: string;
  label?: string;
  summary: string;
  /** Every open issue, lowest first. */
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

export function reportOf(sight: Sight): Report {
  const { snapshot, settings, queue } = sight;
  const setup = snapshot.pulls.get(SETUP_BRANCH)?.filter(({ state }) => state === "open") ?? [];
  return {
    repo: slug(snapshot.repo),
    label: settings.label || undefined,
    summary: describeQueue(queue),
    issues: [...queue].map(([issue, place]) => issueRow(issue, place, sight)),
    pulls: openPulls(snapshot, settings).map(({ number, pull }) => pullRow(number, pull, sight)),
    plans: plansOf(snapshot, sight.closed),
    next: nextOf(sight),
    needsYou: [
      ...needsYou(snapshot, settings, queue),
      ...setup.map(({ number, url }) => ({
        text: `Review and merge #${number}, which sets polako up`,
        command: `gh pr merge ${url}`,
      })),
    ],
  };
}

export function nextOf({ action, snapshot, settings }: Sight): Next {
  return {
    action: action.kind,
    issue: "issue" in action ? action.issue.number : undefined,
    reason: action.reason,
    text: describeAction(action),
    refusals: gateProblems(snapshot.repo, settings),
  };
}
