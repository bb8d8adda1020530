/** What makes a commit unfit to push, whatever the gate says. Each goes back to the agent like a red gate. */
import type { Leftovers } from "../trust/leftovers.ts";
import type { Defect } from "../wording/setbacks.ts";

/** `before` is what people's own commits had already, and `conflicts` are the files that the agent was asked to resolve. */
export function leftoverDefect(
  found: Leftovers,
  before: Leftovers | undefined,
  conflicts: readonly string[],
): Defect | undefined {
  const fresh = (kind: keyof Leftovers): string[] => found[kind].filter((path) => !before?.[kind].includes(path));
  if (fresh("nested").length > 0) return { kind: "nested_repository", paths: fresh("nested") };
  const paths = [...fresh("markers"), ...fresh("quotedMarkers").filter((path) => conflicts.includes(path))];
  return paths.length > 0 ? { kind: "conflict_markers", paths } : undefined;
}

/** A commit as git's log shows it. `parents` are separated by spaces. */
export type Commit = Record<"id" | "tree" | "parents" | "name" | "email" | "date" | "message", string>;

export function isMerge({ parents }: Commit): boolean {
  return parents.includes(" ");
}

/** Whether each of the commits that a rewrite took away was made again. A merge cannot be: an edit in it is gone. */
export function areAllReplayed(dropped: readonly Commit[], added: readonly Commit[]): boolean {
  const keyOf = ({ email, date, message }: Commit): string => JSON.stringify([email, date, message.split("\n")[0]]);
  const replayed = new Set(added.map(keyOf));
  return dropped.every((commit) => !isMerge(commit) && replayed.has(keyOf(commit)));
}
