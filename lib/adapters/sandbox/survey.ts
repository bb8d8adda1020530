import { basename, dirname, join, resolve } from "node:path";
import type { Settings } from "../../config/options.ts";
import { fatal } from "../../base/stop.ts";
import { homeFolder, makePrivateFolder, stateFolder } from "../../base/system/folders.ts";
import { ifReadable, statOf } from "../../base/system/look.ts";
import { which } from "../../base/system/which.ts";
import { loginLender } from "./claude_login.ts";
import type { Rule } from "./description.ts";
import type { Env } from "./environment.ts";
import { grantedRules } from "./grants.ts";
import { opened, realOf, trace } from "./paths.ts";
import { gitHubCredentials, listeningSockets, masks, otherCredentials, privateFolders } from "./private_paths.ts";
import { toolchainHomes, toolchains, withItsRoot } from "./toolchains.ts";

export interface Site {
  settings: Settings;
  /** `gitDir` is the common one. */
  checkout: { root: string; gitDir: string };
  /** This repository's state folder. */
  state: string;
}

/** What is the same for every command of a shift. */
export interface Survey {
  /** Credentials and sockets come and go, so they are looked at on each call. */
  rules(): Rule[];
  cache: string;
  toolchainHomes: Env;
  lendLogin(): string | undefined;
}

export function survey({ settings, checkout, state }: Site, env: Env): Survey {
  const home = homeFolder();
  if (realOf(home) === "/") throw fatal("HOME is /, which the sandbox cannot hide.\nSet HOME to a folder of your own.");
  const cache = makePrivateFolder(join(state, "cache"));
  const scratch = privateFolders(env, home);
  const mainWorkTree = basename(checkout.gitDir) === ".git" ? [dirname(checkout.gitDir)] : [];
  const sealed = [checkout.root, checkout.gitDir, ...mainWorkTree, stateFolder(), state].filter(statOf).map(realOf);
  const github = gitHubCredentials(env, home);
  const credentials = [...github, ...otherCredentials(env, home)];
  const bounds = { home, hidden: [...scratch, ...sealed], closed: [...sealed, ...credentials] };
  const claude = which(settings.claude);
  const standing: Rule[] = [
    ...toolchains(env, bounds),
    ...(claude ? withItsRoot(claude, bounds) : []),
    ...[home, checkout.root].flatMap((path) => trace(path).links),
    ...scratch.map((path) => ({ access: "scratch", path } as const)),
    ...sealed.map((path) => ({ access: "hidden", path } as const)),
    ...["/etc/resolv.conf", ...objectFolders(join(checkout.gitDir, "objects")), join(checkout.gitDir, "lfs/objects")]
      .flatMap((path) => opened("read", path)),
    ...opened("write", cache),
  ];
  const granted = grantedRules(settings, env, { checkout, home, sealed, github, credentials });
  return {
    rules: () => [
      ...standing,
      ...masks([...credentials, ...listeningSockets()]),
      ...granted.filter(({ path }) => statOf(path)),
    ],
    cache,
    toolchainHomes: toolchainHomes(env, home),
    lendLogin: loginLender(state),
  };
}

/** An object folder, and those that it borrows from. */
function objectFolders(first: string): string[] {
  const folders = new Set([first]);
  for (const folder of folders) {
    const lines = ifReadable(() => Deno.readTextFileSync(join(folder, "info/alternates")))?.split("\n") ?? [];
    for (const line of lines) if (/^[^#]/.test(line)) folders.add(resolve(realOf(folder), line));
  }
  return [...folders];
}
