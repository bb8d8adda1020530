import assert from "node:assert/strict";
import { narrowGate } from "./narrow_gate.ts";

const narrowed = (gate, test, ...files) => narrowGate(gate, JSON.stringify({ scripts: { test } }), files);

Deno.test("a gate is narrowed to the changed tests where its runner takes paths", () => {
  assert.equal(narrowed("npm test", "tsc && jest --ci", "__tests__/a.js"), "npm test -- __tests__/a.js");
  assert.equal(narrowed("pnpm lint && pnpm test", "vitest run", "a.test.ts"), "pnpm lint && pnpm test a.test.ts");
  assert.equal(narrowed("node --test", "", "test/a.js", "b.test.mjs"), "node --test test/a.js b.test.mjs");
  assert.equal(narrowed("go test -race ./...", "", "a/x_test.go", "a/y_test.go"), "go test -race ./a");
});

Deno.test("it is left whole where narrowing might run what the gate does not, or a path is not plain", () => {
  const cases = [
    ["npm test", "node --test", "spec/a.js"],
    ["npm test", "node --test test/b.js", "test/a.js"],
    ["npm test", "jest src", "a.test.js"],
    ["npm test", "jest && eslint .", "a.test.js"],
    ["cd web && npm test", "jest", "web/a.test.js"],
    ["npm test", "jest", "$(id).test.js"],
    ["npm test", "jest", "--watch.test.js"],
    ["go test ./...", "", "a/testdata/x_test.go"],
    ["go test ./...", "", "_old/x_test.go"],
    ["make test", "jest", "a.test.js"],
    ["npm test", "jest"],
  ];
  assert.deepEqual(cases.filter((given) => narrowed(...given)), []);
});
