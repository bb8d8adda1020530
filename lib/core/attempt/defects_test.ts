import assert from "node:assert/strict";
import { areAllReplayed, leftoverDefect } from "./defects.ts";

const NONE = { nested: [], markers: [], quotedMarkers: [] };

Deno.test("markers that a person committed are not the agent's, and quoted ones count only in a file that conflicted", () => {
  const [plain, quoted] = [{ ...NONE, markers: ["a"] }, { ...NONE, quotedMarkers: ["a"] }];
  assert.deepEqual(leftoverDefect(plain, NONE, []), { kind: "conflict_markers", paths: ["a"] });
  assert.equal(leftoverDefect(plain, plain, []), undefined);
  assert.equal(leftoverDefect(quoted, NONE, ["b"]), undefined);
  assert.equal(leftoverDefect(quoted, NONE, ["a"]).kind, "conflict_markers");
});

Deno.test("rule 20: a rebase keeps a person's commits only if it replays each, and none is a merge", () => {
  const commit = (message, parents = "p") => ({ email: "ann@example.com", date: "2030", message, parents });
  assert.ok(areAllReplayed([commit("One\n")], [commit("One\n\nReworded\n"), commit("More")]));
  assert.ok(!areAllReplayed([commit("One"), commit("Two")], [commit("One")]));
  assert.ok(!areAllReplayed([commit("Merge", "p q")], [commit("Merge")]));
});
