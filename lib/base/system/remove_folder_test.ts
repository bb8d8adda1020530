import assert from "node:assert/strict";
import { removeFolder } from "./remove_folder.ts";

Deno.test("a folder goes with its locked folders, and what it links to stays as it is", async () => {
  const [folder, other] = [Deno.makeTempDirSync(), Deno.makeTempDirSync()];
  Deno.mkdirSync(`${folder}/locked/inner`, { recursive: true });
  Deno.symlinkSync(other, `${folder}/locked/link`);
  for (const path of [`${folder}/locked`, other]) Deno.chmodSync(path, 0o500);
  await removeFolder(folder);
  assert.throws(() => Deno.statSync(folder), Deno.errors.NotFound);
  assert.equal(Deno.statSync(other).mode & 0o777, 0o500);
  Deno.removeSync(other);
});
