import assert from "node:assert/strict";
import { fileRows } from "./files.ts";

Deno.test("a pending proposal of workflows does not hide the lines that a merged config lacks", async () => {
  const project = {
    repo: { files: new Map([[".polako.jsonc", "{}"]]) },
    settings: {},
    origin: { defaultBranch: "main" },
  };
  const facts = { workflows: new Map(), branch: { isPending: true, config: "{}" } };
  const { rows } = await fileRows(project, facts, { config: { verify: "make" } }, { apply: false });
  assert.deepEqual(rows[0].notes, ['"verify": "make",']);
});
