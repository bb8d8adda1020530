import assert from "node:assert/strict";
import { anIssue, aSnapshot } from "../../../tests/fixtures.ts";
import { Refusal } from "../../adapters/github/client.ts";
import { Ledger } from "../../commands/shift/ledger.ts";
import { handle } from "./handle.ts";

Deno.test("an answered issue that is deleted just before its pickup does not end the shift", async () => {
  const gone = new Refusal({ status: 200, json: { errors: [{ type: "NOT_FOUND", message: "No such node" }] } });
  const shift = {
    repo: aSnapshot({ repo: { labels: new Map([["awaiting-answer", "L1"]]) } }).repo,
    client: { mutate: () => Promise.reject(gone) },
    ledger: new Ledger(),
    meter: { windows: {} },
    log: { warn() {} },
    unlabelled: [],
  };
  const issue = anIssue(1, { labels: ["awaiting-answer"] });
  const assignment = { issue, workspace: { exists: false }, model: {}, effort: {}, runs: [] };
  assert.deepEqual(await handle(shift, assignment, assert.fail), { kind: "overtaken" });
  assert.deepEqual(shift.unlabelled, [1]);
});
