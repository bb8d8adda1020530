import assert from "node:assert/strict";
import * as fc from "fast-check";
import { clashesIn, smallestRed } from "./clashes.ts";

Deno.test("one path created twice, and one migration or ADR number claimed twice, are clashes", () => {
  const added = new Map([
    [1, [
      "src/util.ts",
      "db/migrations/0004_a.up.sql",
      "db/migrations/0004_a.down.sql",
      "docs/adr/ADR-007-x.md",
      "pages/404.html",
    ]],
    [2, ["src/util.ts", "db/migrations/4-b/migration.sql", "other/migrations/0005_c.sql", "pages/404.css"]],
    [3, ["docs/adr/0007-y.md", "db/migrations/0005_d.sql", "docs/decisions/2026-01-02-a.md"]],
    [4, ["docs/decisions/2026-01-03-b.md"]],
  ]);
  assert.deepEqual(clashesIn(added), [
    { kind: "path", what: "src/util.ts", issues: [1, 2] },
    { kind: "number", what: "4 in db/migrations", issues: [1, 2] },
    { kind: "number", what: "7 in docs/adr", issues: [1, 3] },
  ]);
});

Deno.test("the smallest red set is found exactly, in few tries", async () => {
  const all = Array.from({ length: 40 }, (_, index) => index);
  await fc.assert(fc.asyncProperty(fc.subarray(all, { minLength: 1, maxLength: 4 }), async (bad) => {
    let tries = 0;
    assert.deepEqual(
      await smallestRed(all, (some) => Promise.resolve(++tries && bad.every((item) => some.includes(item)))),
      bad,
    );
    assert.ok(tries <= bad.length * 7);
  }));
});
