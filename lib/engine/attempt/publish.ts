import { pushLargeFiles } from "../../adapters/git/lfs.ts";
import type { Update } from "../../adapters/git/origin.ts";
import { restamp } from "../../adapters/git/restamp.ts";
import { reviewChange } from "../../adapters/git/review.ts";
import { refuseSubmoduleWork } from "../../adapters/git/submodules.ts";
import type { Workspace } from "../../adapters/git/workspace.ts";
import * as parks from "../../core/wording/parks.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { shortSha } from "../../base/text/words.ts";
import { defuseCommitMessage } from "../../core/trust/outgoing.ts";
import { memorize } from "./memo.ts";

export interface Shipment {
  workspace: Workspace;
  /** The commit that the gate passed. */
  head: string;
  /** Where its own commits start. */
  from: string;
  /** What origin's branch must still be. Undefined makes the push create-only. */
  expected?: string;
  /** Commits that are public already, besides `from`. */
  published: string[];
  /** The expected commit is an earlier life's, and gets a branch of its own. */
  keepOldTip?: boolean;
}

export type Published =
  | { kind: "pushed"; commit: string; flags: string[] }
  | { kind: "overtaken" }
  | { kind: "park"; park: parks.Park };

/** Checks what would go out, signs it, and pushes the very tree that the gate passed, from the main checkout. */
export async function publish(shift: Shift, shipment: Shipment): Promise<Published> {
  const { workspace, head, from, expected, keepOldTip } = shipment;
  const { checkout, origin, secrets } = shift;
  if (shift.repo.files.has(".gitmodules")) await refuseSubmoduleWork(origin, workspace, head);
  const published = [from, ...shipment.published];
  const [review, commit] = await Promise.all([
    reviewChange(checkout, { base: from, head, published }, secrets.values, shift.seeded),
    restamp(checkout, { head, published }, shift.identity, (message) => defuseCommitMessage(message, secrets)),
  ]);
  if (review.blocks.length > 0) return { kind: "park", park: parks.unsafe(review.blocks) };

  const updates: Update[] = [{ branch: workspace.branch, commit, expected }];
  if (expected && keepOldTip) {
    updates.push({ branch: `polako-prev/${workspace.branch}-${shortSha(expected)}`, commit: expected });
  }
  // Noted first, as a kill may come between the push and its answer.
  memorize(workspace, { pushed: { local: head, remote: commit } });
  const files = await pushLargeFiles(origin, workspace, commit);
  const pushed = files.kind === "pushed" ? await origin.push(updates) : files;
  if (pushed.kind === "pushed") return { kind: "pushed", commit, flags: review.flags };
  memorize(workspace, { pushed: undefined });
  return pushed.kind === "refused" ? { kind: "park", park: parks.pushRefused(pushed.why) } : pushed;
}
