import type { Step, Waiting } from "../backlog/steps.ts";
import type { Finding } from "../batch/admission.ts";

/** What a shift knows that GitHub does not show. */
export interface Progress {
  /** The issues that have a step under way, and whether that holds one of the slots. */
  running: ReadonlyMap<number, { holdsSlot: boolean }>;
  /** The issues whose step has ended since the snapshot was read. */
  stale: ReadonlyMap<number, unknown>;
  /** What has come of a batch's issues. */
  findings: ReadonlyMap<number, Finding>;
  /** The issues that are gone, or whose label did not stick. */
  unmarked: readonly number[];
  /** How long ago this very step was taken on this very state, if that is recent. */
  ageOf(step: Step): number | undefined;
  /** Whether a person is in the workspace of an issue that has no step under way. */
  isVisited(issue: number): boolean;
  /** How much longer a batch waits for a pull request's checks. */
  patienceFor(waiting: Waiting): number;
  /** An issue has been worked or waited for, which is what `--once` counts. */
  hasWorked: boolean;
  /** Set to `--max-session-cost` once that is spent. */
  spent?: number;
}

/** How a shift starts, and what `status` and the dry runs assume. */
export const NO_PROGRESS: Progress = {
  running: new Map(),
  stale: new Map(),
  findings: new Map(),
  unmarked: [],
  ageOf: () => undefined,
  isVisited: () => false,
  patienceFor: () => 0,
  hasWorked: false,
};
