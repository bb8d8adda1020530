// Git's refs, read and written as files.
import { dirname } from "node:path";
import { ifPresent } from "../../../lib/base/system/look.ts";

/** How long a push may hold a ref's lock. */
const LOCK_MS = 1000;

const textOf = (path: string): string | undefined => ifPresent(() => Deno.readTextFileSync(path));

/** The refs in a folder such as `refs/heads/`, in git's order and by the rest of their names. */
export function readRefs(repository: string, prefix: string): Map<string, string> {
  const loose = (folder: string): [string, string][] =>
    (ifPresent(() => [...Deno.readDirSync(`${repository}/${folder}`)]) ?? []).flatMap(({ name, isDirectory }) => {
      if (isDirectory) return loose(`${folder}${name}/`);
      const oid = !name.endsWith(".lock") && textOf(`${repository}/${folder}${name}`)?.trim();
      return oid ? [[folder + name, oid]] : [];
    });
  const found = new Map(loose(prefix));
  for (const [, oid, ref] of textOf(`${repository}/packed-refs`)?.matchAll(/^(\w{40}) (.*)/gm) ?? []) {
    if (ref!.startsWith(prefix) && !found.has(ref!)) found.set(ref!, oid!);
  }
  return new Map([...found.keys()].sort().map((ref) => [ref.slice(prefix.length), found.get(ref)!]));
}

/** Points a ref at an object, under git's own lock. Returns false if it no longer points at `from`. */
export function writeRef(repository: string, ref: string, to: string, from?: string): boolean {
  const path = `${repository}/${ref}`, lock = `${path}.lock`;
  for (const deadline = Date.now() + LOCK_MS;;) {
    try {
      Deno.mkdirSync(dirname(path), { recursive: true });
      Deno.writeTextFileSync(lock, `${to}\n`, { createNew: true });
      break;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
  const isDue = from === undefined || readRefs(repository, "refs/").get(ref.slice("refs/".length)) === from;
  if (isDue) Deno.renameSync(lock, path);
  else Deno.removeSync(lock);
  return isDue;
}
