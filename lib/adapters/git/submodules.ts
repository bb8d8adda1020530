import { join, posix } from "node:path";
import { Stop } from "../../base/stop.ts";
import { ifPresent } from "../../base/system/look.ts";
import { shortSha } from "../../base/text/words.ts";
import { WorkspaceError } from "../../engine/ports/workspace.ts";
import { parseGitConfig } from "./git.ts";
import { type Origin, trackingRef } from "./origin.ts";
import { SUBMODULE_CHANGES } from "./scripts.ts";
import type { GitWorkspace } from "./workspace.ts";

/** A submodule's place in the workspace, and its commit. */
export type Pin = [path: string, commit: string];

const MAX_DEPTH = 5;

/**
 * Fetches the submodules of `commit` into the checkout's objects, where a workspace can borrow them. Addresses come from
 * the default branch, never from another: an agent could name any repository that the operator can read.
 */
export async function fetchSubmodules(origin: Origin, commit: string): Promise<Pin[]> {
  const trusted = await origin.checkout.commit(trackingRef(origin.defaultBranch)) ?? "HEAD";
  const url = origin.checkout.config.get("remote.origin.url")!;
  return walk(origin, { commit, trusted, url, gitDir: origin.checkout.gitDir }, 0);
}

/** Work inside a submodule passes the gate, but no push would carry it. */
export async function refuseSubmoduleWork(origin: Origin, workspace: GitWorkspace, commit: string): Promise<void> {
  const changed = (await workspace.script(SUBMODULE_CHANGES, [])).trim();
  if (changed) throw new WorkspaceError(`A submodule holds changes that polako cannot push: ${changed}`);
  await fetchSubmodules(origin, commit);
}

interface Parent {
  commit: string;
  trusted: string;
  url: string;
  /** Where the operator's own clone of it would keep its submodules. */
  gitDir: string;
}

async function walk(origin: Origin, parent: Parent, depth: number): Promise<Pin[]> {
  const { checkout } = origin;
  const modules = parseGitConfig(
    (await checkout.tryGit(["config", "--null", "--list", "--blob", `${parent.trusted}:.gitmodules`])).stdout,
  );
  const pins: Pin[] = [];
  for (const [key, path] of depth < MAX_DEPTH ? modules : []) {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    if (!name || modules.get(`submodule.${name}.update`) === "none") continue;
    const pinIn = async (commit: string): Promise<string | undefined> =>
      /^160000 commit (\w+)/.exec(await checkout.git(["ls-tree", commit, "--", path]))?.[1];
    const [commit, trusted] = await Promise.all([pinIn(parent.commit), pinIn(parent.trusted)]);
    if (!commit || !trusted) continue;
    const url = resolveUrl(parent.url, modules.get(`submodule.${name}.url`) ?? "");
    const gitDir = join(parent.gitDir, "modules", name);
    const fetch = async (wanted: string): Promise<void> => {
      for (const source of [...(ifPresent(() => Deno.statSync(gitDir)) ? [gitDir] : []), url]) {
        if (await checkout.commit(wanted)) break;
        await origin.fetchFrom(source, [wanted]).catch((error) => source === url && Promise.reject(error));
      }
    };
    await fetch(trusted);
    // A branch's own pin is that trouble, and no reason to stop the shift.
    await fetch(commit).catch((error) => {
      if (!(error instanceof Stop) || error.exitCode !== 1) throw error;
      throw new WorkspaceError(`The submodule ${path} is at ${shortSha(commit)}, which its own repository lacks.`);
    });
    const nested = await walk(origin, { commit, trusted, url, gitDir }, depth + 1);
    pins.push([path, commit], ...nested.map(([inner, pinned]): Pin => [posix.join(path, inner), pinned]));
  }
  return pins;
}

/** A submodule's address may be relative to its parent's. */
export function resolveUrl(parent: string, url: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, site = "", path = ""] = /^(\w+:\/\/[^/]*|[^/:]+:)?(.*)$/.exec(parent)!;
  return site + posix.join(path, url);
}
