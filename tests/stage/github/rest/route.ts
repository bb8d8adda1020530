import { sorted } from "../sorted.ts";
import { gap, type Hub, Refusal } from "../state.ts";

export interface Call {
  hub: Hub;
  login: string;
  url: URL;
  accept: string;
  /** The query's parameters and the body's fields. */
  // deno-lint-ignore no-explicit-any
  input: Record<string, any>;
}

export interface Route {
  /** A method and a path, in which `~` is the repository, `:` one segment and `*` the rest. */
  at: string;
  /** The names that `input` may have, separated by spaces. */
  takes?: string;
  /** Returns a response, or a value to send as JSON. */
  answer(call: Call, ...segments: string[]): unknown;
}

export const PAGING = "page per_page";

export const notFound = (): Refusal => new Refusal(404, "Not Found");

export const created = (value: unknown): Response => Response.json(value, { status: 201 });

/** One page of a list, with its Link header. */
export function paged<T>(
  { url, input }: Call,
  items: T[],
  shape: (item: T) => unknown,
  wrap: (page: unknown[]) => unknown = (page) => page,
): Response {
  const size = Math.min(100, Number(input.per_page) || 30), page = Number(input.page) || 1;
  const last = Math.ceil(items.length / size);
  const pages = { ...page > 1 && { prev: page - 1, first: 1 }, ...page < last && { next: page + 1, last } };
  const link = Object.entries(pages).map(([relation, number]) => {
    const target = new URL(url);
    target.searchParams.set("page", String(number));
    return `<${target}>; rel="${relation}"`;
  }).join(", ");
  const body = wrap(items.slice((page - 1) * size, page * size).map((item) => shape(item)));
  return Response.json(body, { headers: link ? { link } : {} });
}

/** Applies a list's `since`, `sort` and `direction`. */
export function chronological<T extends { createdAt: string; updatedAt: string }>(
  { hub, input }: Call,
  items: T[],
  defaultDirection: "asc" | "desc",
): T[] {
  const { since, sort = "created", direction = defaultDirection } = input;
  if (sort !== "created" && sort !== "updated") throw gap(hub, `sorting by "${sort}"`);
  checkChoice("direction", direction, ["asc", "desc"]);
  const recent = since ? items.filter((item) => Date.parse(item.updatedAt) >= Date.parse(since)) : items;
  return sorted(recent, sort === "updated" ? "updatedAt" : "createdAt", direction);
}

export function checkChoice(name: string, value: string, choices: string[]): void {
  if (!choices.includes(value)) throw new Refusal(422, `${name} cannot be "${value}"`);
}
