import type { Image } from "../../core/backlog/attachments.ts";
import type { Place } from "../../core/place.ts";
import type { AgentName } from "../../core/runs/agents.ts";
import type { Observed, Run } from "../../core/runs/run.ts";
import type { Task } from "../../core/runs/task.ts";
import type { Inbox } from "./inbox.ts";

/** A coding agent: Claude Code, Codex or the operator's `--build-cmd`. */
export interface Agent {
  /** Whose usage limits it is under. */
  name: AgentName;
  /** Who goes on while it is at such a limit. */
  fallback?: Agent;
  /** Runs it once, confined. An abort comes back as a crash, so that the caller can still record the run. */
  run(job: Job, resume?: Resume): Promise<Run>;
  /** What `run` would start, for `--dry-run`. */
  commandLine(task: Task, place: Place): string[];
  /** Whether it is logged in, asked inside the sandbox in an empty place. It costs nothing. */
  checkLogin(place: Place): Promise<Login>;
  /** Lets a person take one of its conversations over at this terminal, inside the sandbox. Returns the exit code. */
  handOver(place: Place, conversation: string): Promise<number>;
  /** The model and effort that it has when it is given none. */
  defaults(): { model?: string; effort?: string };
}

export interface Login {
  /** What happened and, on its next line, the fix. */
  problem?: string;
  /** Who pays. */
  billing?: string;
}

export interface Job extends Task {
  place: Place;
  env?: Record<string, string>;
  /** They go with the brief, for an agent that can look at them. */
  images?: readonly Image[];
  /** What people say while it runs, for an agent that can listen. */
  inbox?: Inbox;
  /** Ends the run. The default is the program's interrupt. */
  signal?: AbortSignal;
  /** For an issue's work. `gateLog` is the end of the failed gate's output, on a retry. */
  about?: { issue: number; title: string; attempt: number; branch: string; base: string; gateLog?: string };
  onNews?(news: News, seen: Observed): void;
}

/** Something in a run that the operator may want to see at once. */
export type News = { kind: "tool" | "fallback"; text: string } | { kind: "started" };

/** A conversation to go on with. */
export interface Resume {
  session: string;
  /** What it had cost so far: Claude Code reports totals. */
  totalCost: number;
  why: string;
}
