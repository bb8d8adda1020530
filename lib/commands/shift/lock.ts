import { join } from "node:path";
import { tryLockFile } from "../../base/system/lock.ts";

/** The repository's lock on this machine, or undefined if a shift holds it. */
export function tryLock(state: string): Disposable | undefined {
  return tryLockFile(join(state, "lock"));
}
