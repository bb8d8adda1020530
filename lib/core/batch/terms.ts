import type { Settings } from "../../config/options.ts";
import { writersOf } from "../backlog/approval.ts";
import { type Choice, choose } from "../backlog/model_choice.ts";
import { isTrusted, type Policy } from "../backlog/policy.ts";
import type { Issue, Snapshot } from "../backlog/snapshot.ts";
import { type Ceiling, type Overrides, overridesOf } from "./issue_lines.ts";

/** How one issue of a batch is run. */
export interface IssueTerms extends Pick<Overrides, "time" | "gate" | "ignored"> {
  model: Choice;
  effort: Choice;
}

export interface Defaults {
  gate?: string;
  /** What Claude Code's own settings say, which holds when polako passes nothing. */
  inherited: { model?: string; effort?: string };
}

/** The operator's settings and labels, as lowered by the issue's own lines. */
export function termsOf(
  issue: Issue,
  snapshot: Snapshot,
  settings: Settings & Policy,
  { gate, inherited }: Defaults,
): IssueTerms {
  const model = choose("model", issue, snapshot, settings.model);
  const effort = choose("effort", issue, snapshot, settings.effort);
  const lines = overridesOf(issue.body, {
    model: model.value ?? inherited.model,
    effort: effort.value ?? inherited.effort,
    time: settings.maxIssueTime,
    gates: settings.gates,
    trust: trustIn(issue, snapshot, settings),
  });
  const chosen = (value: string | undefined, otherwise: Choice): Choice =>
    value ? { value, source: "issue" } : otherwise;
  return {
    model: chosen(lines.model, model),
    effort: chosen(lines.effort, effort),
    time: lines.time,
    gate: lines.gate ?? gate,
    ignored: lines.ignored,
  };
}

function trustIn(issue: Issue, snapshot: Snapshot, settings: Settings & Policy): Ceiling["trust"] {
  if (!settings.trustIssueText) return "off";
  return writersOf(issue).every((login) => isTrusted(login, snapshot, settings)) ? "on" : "not writers";
}
