/** What the agent is asked for an issue. A shift runs it, and `--dry-run` prints it. */
import { allowance, type Task } from "../../adapters/agents/invocation.ts";
import { VERDICT_SCHEMA } from "./verdict.ts";
import { type Choice, choose } from "../backlog/model_choice.ts";
import type { Issue, Snapshot } from "../backlog/snapshot.ts";
import type { Settings } from "../../config/options.ts";
import type { Memo } from "../../engine/attempt/memo.ts";
import type { Work } from "../../engine/attempt/work.ts";

/** How the agent is run for an issue. */
export interface Choices {
  skill: string;
  model: Choice;
  effort: Choice;
}

export function implementChoices(issue: Issue, snapshot: Snapshot, { skill, model, effort }: Settings): Choices {
  return {
    skill: skill?.replace(/^\//, "") || "polako:implement-issue",
    model: choose("model", issue, snapshot, model),
    effort: choose("effort", issue, snapshot, effort),
  };
}

export function repairChoices(issue: Issue, snapshot: Snapshot, settings: Settings): Choices {
  return {
    skill: "polako:repair-pr",
    model: choose("model", issue, snapshot, settings.remediationModel ?? settings.model),
    effort: choose("effort", issue, snapshot, settings.remediationEffort ?? settings.effort),
  };
}

type Asked = Pick<Work, "issue" | "skill" | "brief" | "model" | "effort" | "time">;

/** The task for Claude Code, with what is left of the issue's money and time. */
export function taskOf(settings: Settings, asked: Asked, spent?: Memo["spent"]): Task {
  return {
    skill: asked.skill,
    brief: asked.brief,
    argument: String(asked.issue.number),
    schema: VERDICT_SCHEMA,
    model: asked.model.value,
    effort: asked.effort.value,
    ...allowance({ maxCost: settings.maxCost, maxIssueTime: asked.time ?? settings.maxIssueTime }, spent),
  };
}
