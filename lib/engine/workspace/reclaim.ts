import type { Pull } from "../../core/backlog/snapshot.ts";
import type { WhyKept } from "../../core/wording/kept.ts";
import type { Emit } from "../events.ts";
import type { Workspace } from "../ports/workspace.ts";

/** Why a workspace has to stay, or undefined if nothing in it exists only there. `merged` is what delivered its issue. */
export async function whyKeep(
  workspace: Workspace,
  isPublished: (commit: string) => Promise<boolean>,
  merged?: Pull,
): Promise<WhyKept | undefined> {
  if (workspace.note.isAhead) return undefined;
  const found = await workspace.inspect();
  if (!found) return "unreadable";
  if (found.dirty) return "dirty";
  const { pushed, after } = workspace.memo;
  const wasMerged = merged && found.head === pushed?.local && after !== merged.number;
  if (wasMerged || await isPublished(found.head)) return undefined;
  return merged ? "unpushed" : "unmerged";
}

/** Removes a workspace whose work is finished, unless something in it exists only there. Returns whether it did. */
export async function reclaim(emit: Emit, ...args: Parameters<typeof whyKeep>): Promise<boolean> {
  const [workspace] = args;
  const why = await whyKeep(...args);
  if (why) emit({ kind: "workspace_kept", path: workspace.path, why });
  else await workspace.remove();
  return !why;
}
