import assert from "node:assert/strict";
import { checksTask, mostTellingFirst } from "./failed_checks.ts";

Deno.test("a matrix's failure is told once, and does not crowd out another job's", () => {
  const job = (name, log) => ({ name, state: "FAILURE", summary: "", log });
  const matrix = [18, 20, 22].map((node) =>
    job(`test (${node})`, `node ${node}\nnot ok 1 - adds\n  41 !== 42\n  at total.js`)
  );
  const failing = mostTellingFirst([...matrix, job("lint", "unused variable")]);
  assert.deepEqual(failing.map(({ name }) => name), ["test (18)", "lint", "test (20)", "test (22)"]);
  const task = checksTask(failing);
  assert.equal(task.match(/41 !== 42/g).length, 1);
  assert.match(
    task,
    /unused variable[^]*Check: test \(22\).*\nIts output is that of test \(18\), but for these lines:\nnode 22/,
  );
});
