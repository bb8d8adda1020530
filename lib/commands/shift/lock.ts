import { join } from "node:path";
import { makePrivateFolder } from "../../base/system/folders.ts";

/** The repository's lock on this machine, or undefined if a shift holds it. The system frees it when its process dies. */
export function tryLock(state: string): Disposable | undefined {
  const file = Deno.openSync(join(makePrivateFolder(state), "lock"), { create: true, write: true, mode: 0o600 });
  if (file.tryLockSync(true)) return file;
  file.close();
  return undefined;
}
