import assert from "node:assert/strict";
import { aPull } from "../../../tests/fixtures.ts";
import { CiWaits } from "./ci_waits.ts";

Deno.test("checks get seconds to register where nothing hints at CI, longer where something does, and then the timeout", () => {
  let now = 0;
  const [waits, pull] = [new CiWaits(900_000, () => now), aPull(1)];
  const left = () => ["unregistered", "pending", "passing"].map((kind) => waits.left({ pull, checks: { kind } }));
  waits.notice(["README.md"]);
  assert.deepEqual(left(), [8_000, 900_000, 0]);
  now = 10_000;
  assert.deepEqual([left(), waits.hasNoChecks(pull.head)], [[0, 890_000, 0], true]);
  waits.notice([".github"]);
  waits.notice([]);
  assert.deepEqual([left(), waits.hasNoChecks(pull.head)], [[80_000, 890_000, 0], false]);
});
