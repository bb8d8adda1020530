import type { Workspace } from "../../adapters/git/workspace.ts";
import { NOTHING, type Tally } from "../../commands/shift/ledger.ts";
import type { Claim } from "./judge.ts";
import type { Untold } from "./tell_repair.ts";

/** What is kept beside an issue's workspace so that a restart repeats no paid run. Losing it loses only that. */
export interface Memo {
  /** The last pull request that had ended when this work began. Once another ends, the work is of an earlier life. */
  after?: number;
  /** The commit that its own commits sit on. */
  from?: string;
  /** Tells the repair that was under way from any other. */
  repairing?: string;
  /** Finished work that has not gone out yet. */
  claim?: Claim & { head: string };
  /** The workspace's commit that was last pushed, and what it became when signed. */
  pushed?: { local: string; remote: string };
  /** A repair that may have been pushed, and has not had its comment yet. */
  untold?: Untold;
  /** How a person can take the latest conversation over. */
  takeOver?: { session: string } | { text: string };
  /** The merged pull request that has been recorded, when the workspace had to stay. */
  booked?: number;
  tally: Tally;
  /** What counts against `--max-cost` and `--max-issue-time`. A park clears it. */
  spent: { cost: number; time: number };
}

export const NOTHING_SPENT: Memo["spent"] = { cost: 0, time: 0 };

export function memoOf(workspace: Workspace): Memo {
  return { tally: NOTHING, spent: NOTHING_SPENT, ...workspace.note.memo as Partial<Memo> | undefined };
}

export function memorize(workspace: Workspace, changes: Partial<Memo>): void {
  workspace.remember({ memo: { ...memoOf(workspace), ...changes } });
}
