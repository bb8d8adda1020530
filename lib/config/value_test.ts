import assert from "node:assert/strict";
import { type OptionName, OPTIONS } from "./options.ts";
import { readValue } from "./value.ts";

const read = (name: OptionName, raw: unknown) => readValue(OPTIONS[name], raw, "It");

Deno.test("values are read as people type them", () => {
  const cases: [OptionName, unknown, unknown][] = [
    ["once", " Yes ", true],
    ["once", 0, false],
    ["effort", "HIGH", "high"],
    ["jobs", 3, "3"],
    ["maxCost", "$12.50", 12.5],
    ["maxWeekUsage", "80%", 80],
    ["stall", 0, 0],
    ["skip", "#1, 2 3", [1, 2, 3]],
    ["skip", [4, "#5"], [4, 5]],
    ["addTools", "Bash(a,b:*), Read,", ["Bash(a,b:*)", "Read"]],
    ["seed", "*.{pem,key},.env", ["*.{pem,key}", ".env"]],
  ];
  for (const [name, raw, value] of cases) assert.deepEqual(read(name, raw), value);
});

Deno.test("what is ambiguous or out of range is refused", () => {
  const cases: [OptionName, unknown[]][] = [
    ["once", ["maybe", "", {}]],
    ["verify", [true, ["npm", "test"]]],
    ["attempts", [0, -1, 1.5, "1e3"]],
    ["maxCost", ["1,000", "-1", "", "NaN", "50%", "9".repeat(400)]],
    ["maxWeekUsage", [101, "$50"]],
    ["poll", [300, "0", "5 mins"]],
    ["skip", ["1-3", "0", [{}]]],
    ["tools", [[1]]],
    ["gates", [[], { a: 1 }]],
  ];
  for (const [name, raws] of cases) {
    for (const raw of raws) {
      assert.throws(() => read(name, raw), { exitCode: 2, message: /^It needs / }, `${name} ${raw}`);
    }
  }
  assert.throws(() => read("effort", "hihg"), /one of low, medium, high, xhigh, max, not "hihg"/);
});
