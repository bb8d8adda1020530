import { localNumbers } from "../../core/backlog/blocked_by.ts";
import { type Checks, describeChecks } from "../../core/backlog/checks.ts";
import { pullOf } from "../../core/backlog/policy.ts";
import type { Pull } from "../../core/backlog/snapshot.ts";
import { stackOf } from "../../core/backlog/stack.ts";
import { checksOf } from "../../core/backlog/tend.ts";
import { type Overview, overviewOf } from "../../report/overview.ts";
import type { Entry, Outcome } from "../shift/ledger.ts";
import type { Batch } from "./batch.ts";
import type { Branch, Integration } from "./integrate.ts";
import type { Item } from "../../core/batch/plan.ts";
import { type Facts, type ResultKind, resultOf } from "./results.ts";

/** How a batch went. The terminal, `--json` and summary.md all show this. */
export interface Report extends Overview {
  /** Why the base itself is red, if it is. */
  redBase?: string;
  issues: Row[];
  integration?: Integration;
}

export interface Row extends Omit<Entry, "outcome" | "pull" | "weekAtPickup"> {
  result: ResultKind;
  why?: string;
  blockers: number[];
  pull?: { number: number; url: string; base: string };
  gate?: string;
  ci?: string;
  workspace?: string;
  resume?: string;
}

export function rowsOf(batch: Batch): Row[] {
  return [...batch.plan.values()].map((item) => rowOf(batch, item));
}

function rowOf(batch: Batch, item: Item): Row {
  const { shift, snapshot } = batch;
  const { number } = item;
  const issue = snapshot.issues.get(number);
  const { outcome, pull: _pull, weekAtPickup: _week, ...entry } = shift.ledger.of(issue ?? { number, title: "" });
  const pull = pullOf(number, snapshot, shift.policy);
  const checks = pull && checksOn(batch, pull);
  const gate = batch.terms(number)?.gate;
  return {
    ...entry,
    ...resultOf({ item, outcome, pull, checks, gate: breadthOf(gate, shift.commands.verify, outcome) }),
    blockers: localNumbers(issue?.blockers ?? []),
    pull: pull && pull.state !== "closed" ? { number: pull.number, url: pull.url, base: pull.base } : undefined,
    gate,
    ci: checks && describeChecks(checks),
    ...(outcome && "workspace" in outcome && { workspace: outcome.workspace, resume: outcome.resume }),
  };
}

/** An open pull request's checks. Those that have not turned up in the time that the batch gives them count as none. */
function checksOn({ snapshot, ci }: Batch, pull: Pull): Checks | undefined {
  const detail = snapshot.pullDetails.get(pull.number);
  if (pull.state !== "open" || !detail) return undefined;
  const checks = checksOf(pull, detail, snapshot);
  return checks.kind === "unregistered" && ci.hasNoChecks(pull.head) ? { kind: "none" } : checks;
}

function breadthOf(
  gate: string | undefined,
  wholeGate: string | undefined,
  outcome: Outcome | undefined,
): Facts["gate"] {
  const provedNothing = outcome && "proven" in outcome && !outcome.proven;
  if (!gate || provedNothing) return "none";
  return wholeGate && gate !== wholeGate ? "narrowed" : "whole";
}

/** The branches with one of these results, blockers first. */
export function branchesOf(batch: Batch, results: readonly ResultKind[]): Branch[] {
  const { shift: { policy }, snapshot, plan } = batch;
  return rowsOf(batch).filter(({ result }) => results.includes(result)).map(({ number }) => {
    const pull = pullOf(number, snapshot, policy)!;
    return { issue: number, pull, from: stackOf(pull, snapshot, policy)?.from, parents: plan.get(number)!.parents };
  });
}

export function reportOf(batch: Batch, ended: string, more: Pick<Report, "redBase" | "integration">): Report {
  const issues = rowsOf(batch);
  return { ...overviewOf(batch.shift, ended, issues), ...more, issues };
}
