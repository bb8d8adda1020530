import { Stop } from "../../base/stop.ts";
import type { Commit } from "../../core/attempt/defects.ts";
import type { Scan } from "../../core/trust/diff_review.ts";
import type { Objects } from "./objects.ts";
import type { Workspace } from "./workspace.ts";

/** The operator's checkout, its origin, and the workspaces that are cloned from it. */
export interface Git {
  /** The checkout's folder. */
  root: string;
  defaultBranch: string;
  /** The workspaces end with the job that polako runs in. */
  isEphemeral?: boolean;
  objects: Objects;

  /** The commit that a name stands for, if the checkout has it. */
  commit(name: string): Promise<string | undefined>;
  contains(descendant: string, ancestor: string): Promise<boolean>;
  mergeBase(one: string, other: string): Promise<string | undefined>;
  /** Parents before their children. */
  commits(range: Range): Promise<Commit[]>;
  /** Makes a merge of the two that has the files of `commit` alone. */
  supersede(commit: string, other: string, message: string): Promise<string>;
  /** The paths that `head` changed since it left `base`. `filter` is git's: `A` for added ones. */
  changedPaths(base: string, head: string, filter?: string): Promise<string[]>;
  /** The lines of a commit's files that match an extended pattern, each as `path:line:text`. */
  grep(commit: string, pattern: string, paths: readonly string[]): Promise<string[]>;
  /** Reads a change for secrets, and for what a reviewer should know first. */
  scan(change: Range & { base: string }, secrets: string[]): Promise<Scan>;
  /** Remakes the unpublished commits that need a signature or another message, or hold a dropped file. Returns the new head. */
  restamp(range: Range, reword?: (message: string) => string, dropped?: readonly string[]): Promise<string>;
  setRef(name: string, commit: string): Promise<void>;
  /** Brings the checkout's own branch up to a commit. Returns why it could not. */
  fastForward(branch: string, commit: string): Promise<string | undefined>;

  /** Fetches branches, and returns their tips in the same order. */
  fetch(branches: readonly string[]): Promise<string[]>;
  /** The same, for questions of ancestry: a shallow checkout is deepened. */
  fetchWithHistory(branches: readonly string[]): Promise<string[]>;
  /** Fetches pull requests' commits, which outlive their branches. */
  fetchPulls(numbers: readonly number[]): Promise<void>;
  /** Where the checkout last saw a branch of origin. */
  lastSeen(branch: string): Promise<string | undefined>;
  /** The tip of a branch of origin that `head` was built on, among all that the checkout has seen it have. */
  forkPoint(branch: string, head: string): Promise<string | undefined>;
  /** Whether origin has the branch, or undefined if it does not answer. */
  originHas(branch: string): Promise<boolean | undefined>;
  /** Drops the tracking ref of a branch that origin has deleted, unless it points elsewhere than at `tip`. */
  forget(branch: string, tip: string): Promise<void>;
  /** All the updates or none. No update overwrites a commit that it did not expect. `signal` ends the wait between two tries. */
  push(updates: readonly Update[], signal?: AbortSignal): Promise<Pushed>;
  /** Uploads a commit's Git LFS files. */
  pushLargeFiles(commit: string): Promise<Pushed>;
  /** Whether such a push could be signed and would be let in. Nothing is written. */
  tryPush(update: Update): Promise<Pushed>;

  /** The workspace of this name, which need not exist yet. */
  workspace(name: string, branch?: string): Workspace;
  workspaceNames(): string[];
  /** Keeps all others out of a workspace until it is disposed of. Undefined while a shift's step or a visit has it. */
  claim(name: string): Disposable | undefined;
}

export interface Range {
  head: string;
  /** Commits that are public already, and all that they hold. */
  published: readonly string[];
}

export interface Update {
  /** A branch's name, or a full ref. */
  branch: string;
  commit: string;
  /** The commit that origin must still have there. Undefined makes the push create-only. */
  expected?: string;
}

export type Pushed = { kind: "pushed" } | { kind: "overtaken" } | { kind: "refused"; why: string };

/** Origin has no such branch. If GitHub has just shown it, someone has merged or deleted it since. */
export class BranchGone extends Stop {}

export interface Credential {
  username: string;
  password: string;
}
