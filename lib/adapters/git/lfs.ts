import { fatal } from "../../base/stop.ts";
import type { Pushed } from "../../engine/ports/git.ts";
import type { Checkout } from "./checkout.ts";
import { complaintOf } from "./git.ts";
import type { Origin } from "./origin.ts";
import { NEW_LARGE_FILES } from "./scripts.ts";
import type { GitWorkspace } from "./workspace.ts";

/** Whether the operator has Git LFS, and this commit uses it. */
async function usesLfs(checkout: Checkout, commit: string): Promise<boolean> {
  if (!checkout.config.has("filter.lfs.clean")) return false;
  const { code } = await checkout.tryGit(["grep", "-q", "-F", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"]);
  return code === 0;
}

/** Where a commit's large files lie in a git folder. */
export async function largeFilesOf(checkout: Checkout, commit: string): Promise<string[]> {
  if (!await usesLfs(checkout, commit)) return [];
  const names = (await checkout.git(["lfs", "ls-files", "--long", commit])).match(/^[0-9a-f]{64}/gm) ?? [];
  return names.map((name) => `lfs/objects/${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`);
}

/** Downloads a commit's large files into the checkout, which lends them to workspaces. */
export async function fetchLargeFiles(origin: Origin, commit: string): Promise<void> {
  if (!await usesLfs(origin.checkout, commit)) return;
  const output = await origin.git(["lfs", "fetch", "origin", commit]);
  if (output.code !== 0) throw fatal(`Cannot fetch the Git LFS files: ${complaintOf(output)}\nCheck git lfs fetch.`);
}

/** Copies the large files that were made in a workspace into the checkout, which names each by its hash. */
export async function takeLargeFiles(origin: Origin, workspace: GitWorkspace, commit: string): Promise<void> {
  if (!await usesLfs(origin.checkout, commit)) return;
  const listing = await workspace.script(NEW_LARGE_FILES, []);
  for (const path of listing.match(/^\w\w\/\w\w\/[0-9a-f]{64}$/gm) ?? []) {
    await workspace.pipe('cat ".git/lfs/objects/$1"', [path], ["lfs", "clean"]);
  }
}

export async function pushLargeFiles(origin: Origin, commit: string): Promise<Pushed> {
  if (!await usesLfs(origin.checkout, commit)) return { kind: "pushed" };
  const output = await origin.git(["lfs", "push", "origin", commit]);
  return output.code === 0 ? { kind: "pushed" } : { kind: "refused", why: `Git LFS: ${complaintOf(output)}` };
}
