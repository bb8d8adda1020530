import assert from "node:assert/strict";
import { scratchFolder } from "../../../tests/scratch.ts";
import { openSandbox } from "./sandbox.ts";

Deno.test("a temp folder that a command locked is opened again, but not by way of a link", async () => {
  await using scratch = scratchFolder();
  const aside = scratch.path;
  const tempOf = () => openSandbox({ settings: {} }).tempOf({ aside }).outside;
  const modeOf = (path) => Deno.statSync(path).mode & 0o777;
  const temp = tempOf();
  Deno.chmodSync(temp, 0);
  assert.equal(modeOf(tempOf()), 0o700);

  Deno.renameSync(temp, `${aside}/elsewhere`);
  Deno.chmodSync(`${aside}/elsewhere`, 0o755);
  Deno.symlinkSync(`${aside}/elsewhere`, temp);
  assert.equal(modeOf(tempOf()), 0o755);
});
