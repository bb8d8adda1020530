// What a proof reads of the checkout's commits.
import { currentWorld } from "./edges.ts";
import { changed } from "./graph.ts";

export function objectsOf() {
  const tree = (commit) => {
    const world = currentWorld();
    if (!world.machine.resolve(commit)) world.fail("stand-in", `a proof reads ${commit}, which the checkout lacks`);
    return world.graph.tree(commit);
  };
  const version = (text) => text && { mode: "100644", id: text, bytes: text.length, text };
  const reads = {
    changes: (base, head) =>
      changed(tree(base), tree(head)).map((path) => (
        { path, before: version(tree(base)[path]), after: version(tree(head)[path]), lines: { added: 1, removed: 0 } }
      )),
    patch: (base, head) => changed(tree(base), tree(head)).join("\n"),
    mix(base, files) {
      const { graph, machine } = currentWorld();
      const commit = graph.edit(base, Object.fromEntries([...files].map(([path, it]) => [path, it?.text])), "Mix");
      machine.receive(commit);
      return commit;
    },
    shortLived: () => [],
    paths: (commit) => Object.keys(tree(commit)),
    texts: (commit, paths) => new Map(Object.entries(tree(commit)).filter(([path]) => paths.includes(path))),
    treeOf: (commit) => JSON.stringify(Object.entries(tree(commit)).sort()),
  };
  return Object.fromEntries(
    Object.entries(reads).map(([name, read]) => [name, (...args) => Promise.resolve(read(...args))]),
  );
}
