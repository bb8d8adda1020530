import assert from "node:assert/strict";
import { aSnapshot } from "../../../tests/fixtures.ts";
import { labelProblems } from "./problems.ts";

const { repo } = aSnapshot({ repo: { isPublic: true, labels: new Map([["ready", "1"], ["proposed", "2"]]) } });

Deno.test("rule 16: a public repository needs --label or --ungated, and a dry run may look", () => {
  assert.match(labelProblems(repo, {}).join(), /is public[^]*--label ready[^]*--ungated/);
  for (const settings of [{ label: "READY" }, { ungated: true }, { dryRun: true }]) {
    assert.deepEqual(labelProblems(repo, settings), []);
  }
  assert.deepEqual(labelProblems({ ...repo, isPublic: false }, {}), []);
});

Deno.test("rule 7: proposed cannot be the gate label", () => {
  assert.match(labelProblems(repo, { label: "Proposed" }).join(), /cannot be the gate label/);
});
