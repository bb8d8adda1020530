import { shortSha } from "../../base/text/words.ts";
import type { Outcome } from "../attempt/outcome.ts";
import { type Checks, describeChecks } from "../backlog/checks.ts";
import type { Pull } from "../backlog/snapshot.ts";
import { gradeOfPull } from "../grade.ts";
import type { Finding } from "./admission.ts";
import type { Item } from "./plan.ts";

export type ResultKind =
  | "green"
  | "unproven"
  | "draft"
  | "CI red"
  | "absorbed"
  | "merged"
  | "asked"
  | "frozen"
  | "red"
  | "push refused"
  | "left out"
  | "unfinished";

/** What an outcome means for the issues that wait for it. Undefined while its pull request stands. */
export function findingOf(outcome: Outcome, pull: Pull | undefined): Finding | undefined {
  switch (outcome.kind) {
    case "parked":
      return { failed: outcome.park.category === "doubted" ? "it is doubted" : "it is red" };
    case "asked":
      return { failed: "it waits for an answer" };
    case "tangled":
      return { failed: "it is frozen" };
    case "gone":
    case "overtaken":
      return pull?.state === "open" ? undefined : { failed: "someone else pushed its branch" };
    case "already_done":
      return outcome.by ? "absorbed" : "done";
    case "merged":
      return "done";
    default:
      return undefined;
  }
}

export interface Facts {
  item: Item;
  outcome?: Outcome;
  pull?: Pull;
  checks?: Checks;
  /** Whether the gate was the project's whole one, a narrower one that the issue chose, or none. */
  gate: "whole" | "narrowed" | "none";
}

interface Result {
  result: ResultKind;
  why?: string;
}

/** The one judgement of an issue's night that every report shows. Only `green` may land. */
export function resultOf(facts: Facts): Result {
  const { item, outcome, pull } = facts;
  switch (outcome?.kind) {
    case "parked": {
      const kinds: Record<string, ResultKind> = {
        doubted: "draft",
        push_refused: "push refused",
        checks_remediation: "CI red",
      };
      return { result: kinds[outcome.park.category] ?? "red", why: outcome.park.what };
    }
    case "asked":
      return { result: "asked", why: "its question is on the issue" };
    case "tangled":
      return { result: "frozen", why: `its blockers' branches conflict in ${outcome.files.join(", ")}` };
    case "already_done":
      return {
        result: "absorbed",
        why: `${outcome.by ? `#${outcome.by}'s branch` : "the base"} does it already, in ${shortSha(outcome.commit)}`,
      };
    case "held":
      return { result: "unfinished", why: `it is held, as ${outcome.outage.why}` };
    case "interrupted":
      return { result: "unfinished", why: "the next start goes on with it" };
  }
  if (item.state === "done") return { result: "merged" };
  if (item.state === "absorbed") return { result: "absorbed", why: "a blocker's branch does it already" };
  if (item.state === "planned") return { result: "unfinished", why: "it was not started" };
  if (item.state === "frozen") return { result: "frozen", why: item.why };
  return item.state === "open" && pull ? resultOfOpen(pull, facts) : { result: "left out", why: item.why };
}

function resultOfOpen(pull: Pull, { outcome, checks = { kind: "unknown" }, gate }: Facts): Result {
  const ci = describeChecks(checks);
  if (checks.kind === "failing") return { result: "CI red", why: ci };
  if (pull.draft || gradeOfPull(pull) === "doubted") return { result: "draft" };
  if (checks.kind === "passing") return { result: "green" };
  const pushed = outcome?.kind === "opened" || outcome?.kind === "repaired" ? outcome.pull : undefined;
  const isGated = pushed?.head === pull.head || gradeOfPull(pull) ||
    pull.body?.includes(` passed on ${shortSha(pull.head)}.`);
  if (gate !== "none" && !isGated) return { result: "unproven", why: `no gate ran on its last commit, and ${ci}` };
  if (checks.kind === "none" && gate === "whole") return { result: "green" };
  const local = { whole: "the gate passed", narrowed: "only a narrowed gate passed", none: "there is no gate" }[gate];
  return { result: "unproven", why: `${local}, and ${ci}` };
}
