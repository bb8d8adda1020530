import assert from "node:assert/strict";
import { ranNoTests } from "./no_tests.ts";

const EMPTY = [
  "ℹ tests 0",
  "Ran 0 tests in 0.000s",
  "  0 passing (1ms)",
  "No test files found, exiting with code 0",
  "==== no tests ran in 0.01s ====",
  "running 0 tests",
  "ok  \tacme/app\t0.002s [no tests to run]",
  "ok | 0 passed | 0 failed (1ms)",
  "0 examples, 0 failures",
];

Deno.test("a gate ran no test if a runner says so, and no other suite ran any", () => {
  for (const line of EMPTY) {
    assert.ok(ranNoTests(`start\n${line}\nend`), line);
    for (const other of ["running 3 tests", "# pass 2", "ok  \tacme/lib\t(cached)"]) {
      assert.ok(!ranNoTests(`${line}\n${other}`), other);
    }
  }
  assert.ok(!ranNoTests("Build finished."));
});
