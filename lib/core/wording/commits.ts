/** The messages of the commits that polako makes itself. */
import type { Pull } from "../backlog/snapshot.ts";
import type { Base } from "../backlog/stack.ts";

export function rescueMessage(issue?: number): string {
  return `Keep uncommitted work${issue ? ` on #${issue}` : ""}`;
}

export function stackMergeMessage(issue: number): string {
  return `Merge what #${issue} builds on`;
}

export function pullMergeMessage({ number, branch }: Pull): string {
  return `Merge pull request #${number} from ${branch}`;
}

export function supersedeMessage({ name }: Base): string {
  return `Merge ${name} in place of what this was stacked on`;
}
