import { describeChecks } from "../backlog/checks.ts";
import { pullOf } from "../backlog/policy.ts";
import { stackOf } from "../backlog/stack.ts";
import { checksOf } from "../backlog/tend.ts";
import { type Overview, overviewOf } from "../drain/summary.ts";
import type { Entry } from "../shift/ledger.ts";
import type { Batch } from "./batch.ts";
import type { Branch, Integration } from "./integrate.ts";
import { type ResultKind, resultOf } from "./results.ts";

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
  const { shift, snapshot } = batch;
  return [...batch.plan.values()].map((item) => {
    const { number } = item;
    const issue = snapshot.issues.get(number);
    const { outcome, pull: _, weekAtPickup: __, ...entry } = shift.ledger.of(issue ?? { number, title: "" });
    const pull = pullOf(number, snapshot, shift.policy);
    const detail = pull?.state === "open" ? snapshot.reviews.get(pull.number) : undefined;
    const found = detail && checksOf(pull!, detail, snapshot);
    const checks = found?.kind === "unregistered" && batch.ci.hasNoChecks(pull!.head)
      ? { kind: "none" as const }
      : found;
    const gate = batch.terms(number)?.gate;
    const breadth = !gate || (outcome && "proven" in outcome && !outcome.proven)
      ? "none"
      : gate === shift.commands.verify || !shift.commands.verify
      ? "whole"
      : "narrowed";
    return {
      ...entry,
      ...resultOf({ item, outcome, pull, checks, gate: breadth }),
      blockers: issue?.blockers.filter(({ repo }) => !repo).map((blocker) => blocker.number) ?? [],
      pull: pull && pull.state !== "closed" ? { number: pull.number, url: pull.url, base: pull.base } : undefined,
      gate,
      ci: checks && describeChecks(checks),
      ...(outcome && "workspace" in outcome && { workspace: outcome.workspace, resume: outcome.resume }),
    };
  });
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
