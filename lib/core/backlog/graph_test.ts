import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cyclesOf, inOrder } from "./graph.ts";

Deno.test("nodes that reach each other are one cycle, and every other node comes after what it waits for", async () => {
  await fc.assert(fc.property(fc.array(fc.array(fc.nat(8), { maxLength: 3 }), { maxLength: 8 }), (edges) => {
    const graph = new Map(edges.entries());
    const reach = (node) => {
      const seen = new Set(graph.get(node));
      for (const next of seen) graph.get(next)?.forEach((further) => seen.add(further));
      return seen;
    };
    const [order, cycles] = [inOrder(graph), cyclesOf(graph)];
    assert.deepEqual(order.toSorted(), [...graph.keys()]);
    for (const a of graph.keys()) {
      for (const b of graph.keys()) {
        const isCycle = reach(a).has(b) && reach(b).has(a);
        assert.equal(cycles.some((cycle) => cycle.includes(a) && cycle.includes(b)), isCycle);
        if (reach(a).has(b) && !isCycle) assert.ok(order.indexOf(b) < order.indexOf(a));
      }
    }
  }));
});

Deno.test("a chain of 100,000 does not overflow the stack", () => {
  assert.equal(inOrder(new Map(Array.from({ length: 100_000 }, (_, node) => [node, [node + 1]])))[0], 99_999);
});
