import type { Line } from "../../base/terminal.ts";

/** What is shown: as data, and as lines with at most so many rows a section. */
export interface View<Data> {
  data: Data;
  now: number;
  lines(rows: number): Line[];
  exitCode?: number;
}

/** Something that status follows on GitHub. */
export interface Source<Data> {
  view(): View<Data>;
  /** Waits for GitHub to change, and reads it again. */
  change(): Promise<void>;
  /** Nothing is left to follow. */
  isOver?: boolean;
}
