/** What the steps of the pipeline hand to each other, for an issue and for a repair alike. */
import type { Run } from "../../adapters/agents/run.ts";
import type { Issue } from "../../core/backlog/snapshot.ts";
import type { Stack } from "../../core/backlog/stack.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import type { RunReason, RunRecord } from "../../report/records/record.ts";
import type { Site } from "./command.ts";
import type { Claim } from "./judge.ts";
import type { Choices } from "../../core/runs/task.ts";

/** An issue that has been picked up: all that is known before git is touched. */
export interface Assignment extends Site, Choices {
  issue: Issue;
  reason: RunReason;
  /** Replaces `--max-issue-time`. */
  time?: number;
  gate?: string;
  /** Its runs, held until it is known what came of them. */
  runs: { run: Run; fields: Partial<RunRecord> }[];
}

/** What an issue's own commits stand on. */
export interface Footing {
  /** The branch that the pull request targets, and the commit that its own work starts from. */
  base: Base;
  stack?: Stack;
}

/** How a workspace stands once it is ready for the first attempt. */
export interface Start {
  /** The commit that the workspace is on. It moves with each attempt. */
  head: string;
  /** Work that is there already, and is gated before any agent is paid. */
  claim?: Claim;
  /** What the agent is told besides the issue. */
  instructions?: string;
  /** Whether a commit holds what was asked for. */
  hasMoved(head: string): Promise<boolean>;
}

/** One trip through the pipeline. */
export interface Work extends Assignment, Footing, Start {
  brief: string;
  /** How many times the agent may run. */
  attempts: number;
}
