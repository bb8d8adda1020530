import { shortSha } from "../../base/text/words.ts";
import { defuseCommitMessage } from "../../core/trust/outgoing.ts";
import * as parks from "../../core/wording/parks.ts";
import type { Update } from "../ports/git.ts";
import type { Workspace } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";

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
export async function publish({ git, secrets }: Tools<"git" | "secrets">, shipment: Shipment): Promise<Published> {
  const { workspace, head, from, expected, keepOldTip } = shipment;
  await workspace.refuseSubmoduleWork(head);
  const published = [from, ...shipment.published];
  const [scan, commit] = await Promise.all([
    git.scan({ base: from, head, published }, secrets.values),
    git.restamp({ head, published }, (message) => defuseCommitMessage(message, secrets)),
  ]);
  if (scan.blocks.length > 0) return { kind: "park", park: parks.unsafe(scan.blocks) };

  const updates: Update[] = [{ branch: workspace.branch, commit, expected }];
  if (expected && keepOldTip) {
    updates.push({ branch: `polako-prev/${workspace.branch}-${shortSha(expected)}`, commit: expected });
  }
  // Noted first, as a kill may come between the push and its answer.
  workspace.memorize({ pushed: { local: head, remote: commit } });
  const files = await workspace.pushLargeFiles(commit);
  const pushed = files.kind === "pushed" ? await git.push(updates) : files;
  if (pushed.kind === "pushed") return { kind: "pushed", commit, flags: scan.flags };
  workspace.memorize({ pushed: undefined });
  return pushed.kind === "refused" ? { kind: "park", park: parks.pushRefused(pushed.why) } : pushed;
}
