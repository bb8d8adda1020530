import { type Hub, type Node, Refusal, repoId } from "../state.ts";
import { hubNamed } from "../world.ts";
import { contextFor } from "./context.ts";
import type { Args, Context, View } from "./view.ts";
import { actorView } from "./writing.ts";

export function queryRoot(context: Context, rateLimit: View): View {
  const node = (id: string) =>
    id === repoId(context.hub) ? context.repository() : context.view(nodeAt(context.hub, id));
  return {
    rateLimit,
    viewer: () => ({ ...actorView(context, context.login), login: context.login, databaseId: 1, email: "" }),
    repository({ owner, name }: Args) {
      const hub = hubNamed(context.hub.world, `${owner}/${name}`);
      if (hub) return contextFor(hub, context.login).repository();
      throw new Refusal(404, `Could not resolve to a Repository with the name '${owner}/${name}'.`);
    },
    user: ({ login }: Args) => actorView(context, login),
    node: ({ id }: Args) => node(id),
    nodes: ({ ids }: Args) => ids.map(node),
  };
}

/** The node of that id, if it is of one of the `kinds` or none are given. */
export function nodeAt<K extends Node["kind"]>(hub: Hub, id: string, ...kinds: K[]): Node & { kind: K } {
  const node = hub.nodes.get(id);
  if (node && (kinds.length === 0 || kinds.includes(node.kind as K))) return node as Node & { kind: K };
  throw unknownId(id);
}

export function unknownId(id: string): Refusal {
  return new Refusal(404, `Could not resolve to a node with the global id of '${id}'`);
}
