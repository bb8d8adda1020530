import type { Memo } from "../../core/attempt/memo.ts";
import type { Base } from "../../core/backlog/stack.ts";
import type { Place } from "../../core/place.ts";
import type { Pushed } from "./git.ts";

/** A private clone in which untrusted commands run. Only checked objects come out of it. */
export interface Workspace {
  readonly name: string;
  readonly branch: string;
  readonly place: Place;
  readonly path: string;
  readonly exists: boolean;
  readonly note: Readonly<Note>;
  /** The part of the note that is about an issue's work. */
  readonly memo: Readonly<Memo>;
  remember(changes: Note): void;
  memorize(changes: Partial<Memo>): void;

  /** Creates the workspace if need be, and puts it on a commit. Collect first: uncommitted changes are dropped. */
  moveTo(commit: string, base: Base): Promise<void>;
  /** Adds what a build needs and a clone lacks: submodules, seeded files and commit hooks. */
  equip(commit: string): Promise<void>;
  /** Runs setup or a gate on `commit`, then drops its changes. What `keep` leaves untracked is ignored from then on. */
  disposably<T>(commit: string, leftovers: "keep" | "clean", work: () => Promise<T>): Promise<T>;
  /** Returns a function that removes all the ignored files that have been added since this call. */
  markIgnored(): Promise<() => Promise<void>>;
  markPrepared(): void;
  /** Whether anything that no commit holds has changed since it was prepared. If that cannot be told, it has. */
  hasIgnoredChanges(): Promise<boolean>;
  /** A rebase onto, or a merge of, `commit` by git alone. Returns the files in conflict, with nothing changed, if there are any. */
  combine(args: readonly string[], commit: string): Promise<string[] | undefined>;
  /** Commits what is uncommitted and copies the new objects into the checkout, which checks each one. */
  collect(fallback: string, message: string): Promise<{ head: string; rescued: boolean }>;
  /** Throws if the workspace holds work inside a submodule, which no push would carry. */
  refuseSubmoduleWork(commit: string): Promise<void>;
  /** Uploads the Git LFS files of one of its commits. */
  pushLargeFiles(commit: string): Promise<Pushed>;
  /** Its head and whether anything else exists only here, changing nothing. Undefined when git cannot tell. */
  inspect(): Promise<{ head: string; dirty: boolean } | undefined>;
  remove(): Promise<void>;
}

/** What the supervisor remembers beside a workspace, out of the agent's reach. It only ever saves work. */
export interface Note {
  /** The commit that the work was put on. */
  start?: string;
  /** Its head when it was last collected. */
  collected?: string;
  /** When its first setup ended. What is ignored and newer is an agent's doing. */
  prepared?: string;
  config?: string;
  exclude?: string[];
  /** Uncommitted changes are setup's or the gate's, and not worth keeping. */
  disposable?: boolean;
  servicesUp?: boolean;
  memo?: Partial<Memo>;
}

/** Something is wrong with one workspace. It parks an issue and does not stop a shift. */
export class WorkspaceError extends Error {}
