import type { GraphQLFieldResolver } from "graphql";
import { gap } from "../state.ts";
import type { Args, Context, View } from "./view.ts";

/** A field that a view lacks, or an argument that its resolver never reads, is an error. */
export const strictResolver: GraphQLFieldResolver<View, Context> = (view, args, { hub }, info) => {
  const name = () => `${info.parentType.name}.${info.fieldName}`;
  if (!(info.fieldName in view)) throw gap(hub, name());
  const field = view[info.fieldName];
  const given = info.fieldNodes[0]!.arguments ?? [];
  if (given.length === 0) return typeof field === "function" ? field(args, info) : field;

  const unread = new Set<string>();
  const watched = watch(args, unread, "", given.map((argument) => argument.name.value));
  const value = typeof field === "function" ? field(watched, info) : field;
  if (unread.size > 0) throw gap(hub, `${name()}(${[...unread].join(", ")})`);
  return value;
};

/** Notes in `unread` each argument that says something, until it is read. */
function watch(args: Args, unread: Set<string>, prefix: string, keys = Object.keys(args)): Args {
  const copy = { ...args };
  for (const key of keys) {
    const value = args[key];
    if (!value || value.length === 0) continue;
    unread.add(prefix + key);
    if (typeof value === "object" && !Array.isArray(value)) copy[key] = watch(value, unread, `${prefix}${key}.`);
  }
  return new Proxy(copy, {
    get(target, key) {
      unread.delete(prefix + String(key));
      return Reflect.get(target, key);
    },
  });
}
