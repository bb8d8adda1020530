import type { Memo } from "../../core/attempt/memo.ts";
import type { Base } from "../../core/backlog/stack.ts";
import type { Place } from "../../core/place.ts";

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

  /**
   * Creates the workspace if need be, and puts it on a commit. Collect first: uncommitted changes are dropped. Files that
   * would look modified in any clone are made to look unchanged, unless it is wanted `asCloned`.
   */
  moveTo(commit: string, base: Base, options?: { asCloned?: boolean }): Promise<void>;
  /** Adds what a build needs and a clone lacks: submodules, seeded files and commit hooks. */
  equip(commit: string): Promise<void>;
  /** Runs a command on `commit`, then drops its changes. What `keep` leaves untracked is ignored from then on. */
  disposably<T>(commit: string, leftovers: "keep" | "clean", work: () => Promise<T>): Promise<T>;
  /** The same for two workspaces that hold the same files beside git's. Undefined if a tracked file has changed. */
  fingerprint(): Promise<string | undefined>;
  /** Returns a function that removes all the ignored files that have been added since this call. */
  markIgnored(): Promise<() => Promise<void>>;
  /** A rebase onto, or a merge of, `commit` by git alone. Returns the files in conflict, with nothing changed, if there are any. */
  combine(args: readonly string[], commit: string): Promise<string[] | undefined>;
  /**
   * Puts polako's own git settings back, and takes in what a person may have done since: their ignore rules hold, and a
   * repository that they cloned here stays out.
   */
  reopen(): Promise<void>;
  /** Turns what is uncommitted into a commit, and copies the new objects into the checkout, which checks each one. */
  collect(fallback: string, message: string, leftovers?: "commit" | "shelve"): Promise<Collected>;
  /** Throws if the workspace holds work inside a submodule, which no push would carry. */
  refuseSubmoduleWork(commit: string): Promise<void>;
  /** Its head and whether anything else exists only here, changing nothing. Undefined when git cannot tell. */
  inspect(): Promise<{ head: string; dirty: boolean } | undefined>;
  remove(): Promise<void>;
}

export interface Collected {
  head: string;
  /** The head holds changes that were left uncommitted. */
  rescued: boolean;
  /** A commit beside the branch that holds them instead. The checkout keeps it under its `keptRef`. */
  shelved?: string;
}

/** What the supervisor remembers beside a workspace, out of the agent's reach. It only ever saves work. */
export interface Note {
  /** The commit that the work was put on. */
  start?: string;
  /** Its head when it was last collected. */
  collected?: string;
  config?: string;
  exclude?: string[];
  /** Paths that no commit can hold or should. The workspace is kept for as long as one of them exists. */
  leftAside?: string[];
  /** The files that were committed against their attributes, which git is told to take byte for byte. */
  verbatim?: string[];
  /** Those of the files that it was ever seeded with. A commit may hold one that has been rotated since. */
  secrets?: string[];
  /** Uncommitted changes may be setup's, and do not belong on the branch. */
  disposable?: boolean;
  /** It was prepared for an issue that has not been picked up, and holds none of its work. */
  isAhead?: boolean;
  /** Setup has run on this tree, and nothing has since. */
  setUpOn?: string;
  /** Its work was merged during a visit, so it has yet to be reclaimed. */
  wasVisited?: boolean;
  servicesUp?: boolean;
  memo?: Partial<Memo>;
}

/** Something is wrong with one workspace. It parks an issue and does not stop a shift. */
export class WorkspaceError extends Error {}
