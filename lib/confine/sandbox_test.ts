import assert from "node:assert/strict";
import { removeFolder } from "../system/remove_folder.ts";
import { openSandbox } from "./sandbox.ts";

Deno.test("a temp folder that a command locked is opened again, but not by way of a link", async () => {
  const aside = Deno.makeTempDirSync();
  const tempOf = () => openSandbox({ settings: {} }).tempOf({ aside }).outside;
  const modeOf = (path) => Deno.statSync(path).mode & 0o777;
  try {
    const temp = tempOf();
    Deno.chmodSync(temp, 0);
    assert.equal(modeOf(tempOf()), 0o700);

    Deno.renameSync(temp, `${aside}/elsewhere`);
    Deno.chmodSync(`${aside}/elsewhere`, 0o755);
    Deno.symlinkSync(`${aside}/elsewhere`, temp);
    assert.equal(modeOf(tempOf()), 0o755);
  } finally {
    await removeFolder(aside);
  }
});
