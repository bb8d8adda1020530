/** Package caches. Only the base's own commands write the shared one, so that no issue can poison another's gate. */
import { join } from "node:path";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { entriesOf, statOf } from "../../base/system/look.ts";
import { run } from "../../base/system/process.ts";
import type { Launch } from "../../engine/ports/sandbox.ts";
import type { Repository } from "./survey.ts";

/** Each shares the files' blocks, where the file system can. */
const COPY = Deno.build.os === "darwin" ? "cp -Rpc" : "cp -Rp --reflink=auto";
const LIMIT = 10 * 60_000;

/** The cache that a command may write. A workspace's own starts as a copy of the shared one. */
export async function cacheFor(
  { state, settings }: Repository,
  { place, isTrusted, signal }: Pick<Launch, "place" | "isTrusted" | "signal">,
): Promise<string> {
  // What has landed on one base is not trusted on another.
  const shared = join(state, "caches", `base-${encodeURIComponent(settings.base ?? "")}`);
  if (isTrusted) return makePrivateFolder(shared);
  const own = join(makePrivateFolder(place.aside), "cache");
  if (!statOf(own) && !place.readOnly && entriesOf(shared).length > 0) {
    // Half a copy is worse than none, which only costs downloads.
    const script = `rm -rf "$2.new"; ${COPY} "$1" "$2.new" && mv "$2.new" "$2" || rm -rf "$2.new"`;
    await run({ argv: ["sh", "-c", script, "sh", shared, own], limit: LIMIT, signal });
  }
  return makePrivateFolder(own);
}
