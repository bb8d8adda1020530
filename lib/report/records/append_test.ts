import assert from "node:assert/strict";
import { join } from "node:path";
import { scratchFolder } from "../../../tests/scratch.ts";
import { denoCache, PROJECT } from "../../../tests/stage/environment.ts";
import { priceLine } from "../../commands/stats/price.ts";
import { appendRecord } from "./append.ts";
import { readRecords } from "./read.ts";
import type { RunRecord } from "./record.ts";

const run = (issue: number, cost_usd: number | null): RunRecord => (
  { v: 1, kind: "run", ts: "2026-03-01T10:00:00Z", repo: "acme/app", issue, cost_usd, wall_ms: 600_000 }
);

Deno.test("records are private, survive a torn line, and start again when deleted", async () => {
  await using scratch = scratchFolder();
  const folder = join(scratch.path, "metrics");
  const file = join(folder, "acme--app.jsonl");
  appendRecord(folder, run(1, 1));
  assert.deepEqual([folder, file].map((path) => Deno.statSync(path).mode! & 0o777), [0o700, 0o600]);

  Deno.writeTextFileSync(file, `{"v":1,"ki`, { append: true });
  appendRecord(folder, run(2, 1));
  const { entries, skipped } = await readRecords(folder);
  assert.deepEqual([entries.length, skipped.torn], [2, 1]);

  Deno.removeSync(folder, { recursive: true });
  appendRecord(folder, run(3, 1));
  assert.equal(Deno.readTextFileSync(file), `${JSON.stringify(run(3, 1))}\n`);
});

Deno.test("a folder that cannot be written warns once, and off writes nothing", async () => {
  await using scratch = scratchFolder();
  Deno.writeTextFileSync(join(scratch.path, "file"), "");
  const code = `import { appendRecord } from "${import.meta.resolve("./append.ts")}";
    for (const folder of ["file/x", "file/x", "off", "~/kept"]) appendRecord(folder, ${JSON.stringify(run(1, 1))});`;
  const env = { HOME: scratch.path, DENO_DIR: denoCache() };
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--config", join(PROJECT, "deno.json"), code],
    cwd: scratch.path,
    env,
    clearEnv: true,
  }).output();
  assert.ok(success);
  assert.match(new TextDecoder().decode(stderr), /^! Cannot write run records to file\/x: .*\n$/);
  const made = [...Deno.readDirSync(scratch.path)].map(({ name }) => name);
  assert.deepEqual(made.sort(), ["file", "kept"]);
});

Deno.test("the price line goes by known costs, and says when there are none", async () => {
  await using scratch = scratchFolder();
  const folder = join(scratch.path, "metrics");
  assert.match(await priceLine("off", "acme/app", 3), /records are off/);
  appendRecord(folder, run(1, null));
  assert.match(await priceLine(folder, "acme/app", 3), /^No price estimate yet/);

  for (const record of [run(2, 1), run(2, 2), run(3, 5)]) appendRecord(folder, record);
  assert.equal(
    await priceLine(folder, "Acme/App", 3),
    "Working 3 issues would cost about $12.00 and 40m of agent time, going by 2 past issues in Acme/App ($4.00 each on average).",
  );
  assert.match(await priceLine(folder, "acme/site", 1), /about \$4\.00 .* in your other repositories/);
});
