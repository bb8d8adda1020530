import { removeFolder } from "../lib/base/system/remove_folder.ts";

/** An empty folder for `await using`, which goes at the end even if the test has locked it. */
export function scratchFolder() {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.asyncDispose]: () => removeFolder(path) };
}
