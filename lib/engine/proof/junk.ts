import type { FileChange } from "../../core/proof/change/change.ts";
import { cacheFolders, junkSuspects } from "../../core/proof/checks/size.ts";
import type { Objects } from "../ports/objects.ts";

/** Each costs a search of the whole commit. Once this many are junk, the rest can wait for the next look. */
const MAX_FOUND = 10;

/** The huge new files that neither another file nor the issue names, and new folders of packages or caches. */
export async function findJunk(
  objects: Objects,
  { base, head, files, issueText = "" }: {
    base: string;
    head: string;
    files: readonly FileChange[];
    issueText?: string;
  },
): Promise<string[]> {
  const folders = cacheFolders(files);
  const known = folders.length > 0 ? await objects.paths(base) : [];
  const junk = folders.filter((folder) => !known.some((path) => path.startsWith(folder)));
  const suspects = junkSuspects(files);
  for (const path of suspects) {
    if (junk.length >= MAX_FOUND) break;
    const name = path.split("/").at(-1)!;
    if (issueText.includes(name) || junk.some((folder) => path.startsWith(folder))) continue;
    const naming = await objects.holding(head, [name]);
    // A list of what to ignore is no use of it.
    if (naming.every((other) => suspects.includes(other) || /(?:^|\/)\.\w*ignore$/.test(other))) junk.push(path);
  }
  return junk;
}
