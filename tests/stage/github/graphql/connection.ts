import { GraphQLError } from "graphql";
import { sorted } from "../sorted.ts";
import { gap, type Hub } from "../state.ts";
import type { Args, Resolver, View } from "./view.ts";

/** The resolver of a connection, with GitHub's page limits. */
export function connection<T>(list: (args: Args) => T[], view: (item: T) => View, extra: View = {}): Resolver {
  return (args, { fieldName }) => {
    const { first, last, after, before } = args, items = list(args);
    const named = `the \`${fieldName}\` connection`;
    checkSize(first, last, named);

    let start = after ? placeOf(after, items).end : 0;
    let end = before ? placeOf(before, items).start : items.length;
    if (first != null) end = Math.min(end, start + first);
    if (last != null) start = Math.max(start, end - last);
    const page = () => {
      if ((first ?? last) != null) return items.slice(start, end);
      throw new GraphQLError(`You must provide a \`first\` or \`last\` value to properly paginate ${named}.`);
    };
    // A cursor names its item, so that a page starts in the right place after earlier items have gone.
    const cursor = (index: number) => btoa(`${index}:${idOf(items[index])}`);
    return {
      totalCount: items.length,
      nodes: () => page().map((item) => viewOrError(view, item)),
      edges: () => page().map((item, offset) => ({ node: view(item), cursor: cursor(start + offset) })),
      pageInfo: () => ({
        hasNextPage: end < items.length,
        hasPreviousPage: start > 0,
        startCursor: start < end ? cursor(start) : null,
        endCursor: start < end ? cursor(end - 1) : null,
      }),
      ...extra,
    };
  };
}

function checkSize(first: number | undefined, last: number | undefined, named: string): void {
  if (first != null && last != null) {
    throw new GraphQLError(`Passing both \`first\` and \`last\` to paginate ${named} is not supported.`);
  }
  const size = first ?? last ?? 0;
  if (size > 100) throw new GraphQLError(`Requesting ${size} records on ${named} exceeds the limit of 100 records.`);
  if (size < 0) throw new GraphQLError(`\`first\` and \`last\` on ${named} cannot be less than zero.`);
}

/** The slice that a cursor's item takes up now. If the item has gone, that is an empty one where it was. */
function placeOf(cursor: string, items: unknown[]): { start: number; end: number } {
  const [, digits, id] = decode(cursor).match(/^(\d+):(.*)$/) ?? [];
  if (!digits) throw new GraphQLError(`\`${cursor}\` does not appear to be a valid cursor.`);
  const was = Number(digits);
  const now = idOf(items[was]) === id ? was : items.findIndex((item) => idOf(item) === id);
  return now < 0 ? { start: was, end: was } : { start: now, end: now + 1 };
}

/** A node that is refused becomes null, with an error at its own path. */
function viewOrError<T>(view: (item: T) => View, item: T): unknown {
  try {
    return view(item);
  } catch (error) {
    return error;
  }
}

function idOf(item: unknown): string {
  return (item as { id?: string } | undefined)?.id ?? "";
}

function decode(cursor: string): string {
  return /^([\w+/]{4})*([\w+/]{2}==|[\w+/]{3}=)?$/.test(cursor) ? atob(cursor) : "";
}

/** A connection to something that the stage's repository has none of, however it is filtered. */
export const none: Resolver = connection((args) => {
  // Serialising the arguments marks them all as read.
  JSON.stringify({ ...args });
  return [];
}, () => ({}));

const ORDER_KEYS: Record<string, string> = { CREATED_AT: "createdAt", UPDATED_AT: "updatedAt", NAME: "name" };

export function ordered<T extends object>(hub: Hub, items: T[], orderBy?: Args | null): T[] {
  if (!orderBy) return items;
  const key = ORDER_KEYS[orderBy.field] as keyof T | undefined;
  if (!key) throw gap(hub, `ordering by ${orderBy.field}`);
  return sorted(items, key, orderBy.direction.toLowerCase());
}
