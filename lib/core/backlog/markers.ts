import type { Comment } from "./snapshot.ts";

/** What polako leaves in its own posts, to find its place again after a restart. */
export type MarkerKind = "question" | "park" | "repair" | "reply" | "red-base" | "closed" | "summary" | "stack" | "own";

export const PARKED = "**polako parked this issue.**";
export const EPIC_FINISHED = "<!-- polako: epic finished -->";

export function marker(kind: MarkerKind, fields: Record<string, string | undefined> = {}): string {
  const pairs = Object.entries(fields).flatMap(([key, value]) => value ? [` ${key}=${value}`] : []);
  return `<!-- polako:${kind}${pairs.join("")} -->`;
}

/**
 * A marker's fields. It counts only alone on its line, so a quoted one does not, and only from the operator.
 * One with more than nine fields is not read.
 */
export function readMarker(
  post: Pick<Comment, "author" | "body">,
  kind: MarkerKind,
  viewer: string,
): Record<string, string> | undefined {
  if (post.author !== viewer) return undefined;
  const [, pairs] = new RegExp(`^<!-- polako:${kind}((?: \\w+=\\S+){0,9}) -->$`, "m").exec(post.body) ?? [];
  if (pairs === undefined) return undefined;
  return Object.fromEntries(pairs.split(" ").slice(1).map((pair) => pair.split("=")));
}

/** Whether the operator's polako wrote it. The operator's own words come from the same account, and count as a human's. */
export function isOurs({ author, body }: Comment, viewer: string): boolean {
  return author === viewer && hasMarker(body);
}

/** Whether anyone's polako wrote it, so that it is not answered. Forging that silences only the forger. */
export function hasMarker(body: string): boolean {
  return /^<!-- polako:.{0,4000}-->$/m.test(body) || body.startsWith(PARKED);
}

/** The category and the first words of the latest park comment. */
export function lastPark(
  comments: readonly Comment[],
  viewer: string,
): { category: string; why: string; at: string } | undefined {
  const comment = comments.findLast(({ author, body }) => author === viewer && body.startsWith(PARKED));
  if (!comment) return undefined;
  const category = [...comment.body.matchAll(/^Park: (\w+)/gm)].at(-1)?.[1] ?? "unknown";
  return { category, why: comment.body.slice(PARKED.length).trim().split(/\r?\n/)[0]!, at: comment.at };
}
