/** Package caches. Only the base's own commands write the shared one, so that no issue can poison another's gate. */
import { join } from "node:path";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { entriesOf, statOf } from "../../base/system/look.ts";
import { run } from "../../base/system/process.ts";
import type { Place } from "../../core/place.ts";
import type { Launch } from "../../engine/ports/sandbox.ts";
import type { Repository } from "./survey.ts";

/** Each shares the files' blocks, where the file system can. */
const COPY = Deno.build.os === "darwin" ? "cp -Rpc" : "cp -Rp --reflink=auto";
const LIMIT = 10 * 60_000;

/** Where the installers keep their downloads and logs. What they install from there lies in the workspace. */
// deno-fmt-ignore
const STORES = [
  "npm/_cacache", "npm/_logs", "npm/_update-notifier-*", "pnpm", "pnpm-home/store", "xdg/pnpm", "corepack",
  "yarn", "yarn-global", "bun", "pip", "uv",
];

/** CACHE: prints a checksum of each file and the target of each link that has changed since the copy was made. */
const WRITES = `cd "$1" && find . ${STORES.map((store) => `-path './${store}' -prune -o`).join(" ")} \\
  ! -type d -cnewer "$1.made" -print \\( -type f -exec cksum {} + -o -type l -exec readlink {} \\; \\)`;

const ownCache = ({ aside }: Place): string => join(makePrivateFolder(aside), "cache");

/** The cache that a command may write. A workspace's own starts as a copy of the shared one. */
export async function cacheFor(
  { state, settings }: Repository,
  { place, isTrusted, signal }: Pick<Launch, "place" | "isTrusted" | "signal">,
): Promise<string> {
  // What has landed on one base is not trusted on another.
  const shared = join(state, "caches", `base-${encodeURIComponent(settings.base ?? "")}`);
  if (isTrusted) return makePrivateFolder(shared);
  const own = ownCache(place);
  if (statOf(own)) return own;
  if (!place.readOnly && entriesOf(shared).length > 0) {
    // Half a copy is worse than none, which only costs downloads.
    const script = `rm -rf "$2.new"; ${COPY} "$1" "$2.new" && mv "$2.new" "$2" || rm -rf "$2.new"`;
    await run({ argv: ["sh", "-c", script, "sh", shared, own], limit: LIMIT, signal });
  }
  Deno.writeTextFileSync(`${own}.made`, "");
  return makePrivateFolder(own);
}

export async function cacheWrites(place: Place): Promise<string | undefined> {
  const { code, stdout } = await run({ argv: ["sh", "-c", WRITES, "sh", ownCache(place)], limit: LIMIT });
  return code === 0 ? stdout.split("\n").sort().join("\n") : undefined;
}
