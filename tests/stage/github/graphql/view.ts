import type { GraphQLResolveInfo } from "graphql";
import type { Hub, Node } from "../state.ts";

/** A GraphQL object: each field is a value, or a resolver that gives one. */
export type View = Record<string, unknown>;
export type Resolver = (args: Args, info: GraphQLResolveInfo) => View;

/** A field's arguments, which the schema has already checked. */
// deno-lint-ignore no-explicit-any
export type Args = Record<string, any>;

/** The graph leads in circles, so a view reaches the others through this and need not import them. */
export interface Context {
  hub: Hub;
  login: string;
  view(node: Node): View;
  /** The stage's repository. Of any `other`, only the name is known. */
  repository(other?: string): View;
}
