import { join } from "node:path";
import { ifPresent } from "./look.ts";

/** Removes a folder if it is there, even with the read-only folders that builds leave behind. It follows no link. */
export async function removeFolder(path: string): Promise<void> {
  if (!ifPresent(() => Deno.lstatSync(path))) return;
  await Deno.remove(path, { recursive: true }).catch(() => {
    unlock(path);
    return Deno.remove(path, { recursive: true });
  });
}

function unlock(path: string): void {
  if (!Deno.lstatSync(path).isDirectory) return;
  Deno.chmodSync(path, 0o700);
  for (const { name } of Deno.readDirSync(path)) unlock(join(path, name));
}
