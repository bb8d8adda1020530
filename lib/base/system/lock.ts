import { dirname } from "node:path";
import { makePrivateFolder } from "./folders.ts";

/** The lock on this file, or undefined if it is held, even by this process. The system frees it when its process dies. */
export function tryLockFile(path: string): Disposable | undefined {
  makePrivateFolder(dirname(path));
  const file = Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  if (file.tryLockSync(true)) return file;
  file.close();
  return undefined;
}
