/** Each node with the nodes that must come before it. An edge to a node that is not a key is ignored. */
export type Graph<T> = ReadonlyMap<T, readonly T[]>;

/** The nodes, each after all that it waits for and otherwise in the graph's order. A cycle's nodes stay together. */
export function inOrder<T>(graph: Graph<T>): T[] {
  return components(graph).flat();
}

/** The groups of nodes that wait for each other. */
export function cyclesOf<T>(graph: Graph<T>): T[][] {
  return components(graph).filter((group) => group.length > 1 || graph.get(group[0]!)!.includes(group[0]!));
}

/** Tarjan's strongly connected components, with a stack of its own so that a chain of any length fits. */
function components<T>(graph: Graph<T>): T[][] {
  const groups: T[][] = [];
  const open: T[] = [];
  // Each node's index in `open`, and Infinity once it is in a group. `low` is the least index that a node reaches.
  const position = new Map<T, number>();
  const visit = (node: T): { node: T; edge: number; low: number } => {
    position.set(node, open.length);
    return { node, edge: 0, low: open.push(node) - 1 };
  };
  for (const root of graph.keys()) {
    const path = position.has(root) ? [] : [visit(root)];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const edges = graph.get(step.node)!;
      if (step.edge < edges.length) {
        const next = edges[step.edge++]!;
        if (position.has(next)) step.low = Math.min(step.low, position.get(next)!);
        else if (graph.has(next)) path.push(visit(next));
        continue;
      }
      path.pop();
      if (step.low < position.get(step.node)!) path.at(-1)!.low = Math.min(path.at(-1)!.low, step.low);
      else {
        groups.push(open.splice(step.low));
        for (const node of groups.at(-1)!) position.set(node, Infinity);
      }
    }
  }
  return groups;
}
