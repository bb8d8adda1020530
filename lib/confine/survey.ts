import { basename, dirname, join, resolve } from "node:path";
import type { Settings } from "../cli/options.ts";
import { fatal, usage } from "../stop.ts";
import { expandHome, homeFolder, makePrivateFolder, stateFolder } from "../system/folders.ts";
import { searchPath, which } from "../system/which.ts";
import { loginLender } from "./claude_login.ts";
import { type Rule, within } from "./description.ts";
import type { Env } from "./environment.ts";
import { ifReadable, opened, realOf, statOf, type Trace, trace } from "./paths.ts";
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
  const limits = {
    root: checkout.root,
    home: realOf(home),
    gitDir: realOf(checkout.gitDir),
    sealed,
    github,
    credentials,
    programs: searchPath(env.PATH).map(realOf),
    writable: settings["sandbox.write"].map((entry) => realOf(resolve(checkout.root, expandHome(entry)))),
  };
  const granted = [
    ...grants("sandbox.read", "read", settings, limits),
    ...grants("sandbox.sockets", "socket", settings, limits),
    ...grants("sandbox.write", "write", settings, limits),
  ];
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

interface Limits {
  root: string;
  home: string;
  gitDir: string;
  sealed: string[];
  github: string[];
  credentials: string[];
  programs: string[];
  writable: string[];
}

function grants(
  setting: "sandbox.read" | "sandbox.write" | "sandbox.sockets",
  access: "read" | "write" | "socket",
  settings: Settings,
  limits: Limits,
): Rule[] {
  return settings[setting].flatMap((entry) => {
    const path = resolve(limits.root, expandHome(entry));
    const objection = objectionTo(trace(path), access === "write", limits);
    if (objection) throw usage(`${setting} names ${entry}, which ${objection}.\nName only the paths that are needed.`);
    if (access === "write" && !statOf(path)) ifReadable(() => makePrivateFolder(path));
    return opened(access, path);
  });
}

function objectionTo({ real: path, links }: Trace, writable: boolean, limits: Limits): string | undefined {
  if (links.some((link) => limits.writable.some((folder) => within(link.path, folder)))) {
    return "leads through a link that a command could have planted";
  }
  if (within(limits.home, path)) return "would uncover your whole home folder";
  if (within(realOf("/run"), path)) return "would uncover the sockets of this machine";
  if (limits.github.some((other) => within(path, other))) return "may hold your GitHub credentials";
  if (limits.sealed.includes(path) || path === join(limits.gitDir, "config")) return "has to stay hidden";
  if (!writable) return undefined;
  if (limits.sealed.some((other) => within(path, other) || within(other, path))) {
    return "would let a command alter the checkout or polako's own state";
  }
  if (limits.programs.some((folder) => within(folder, path))) {
    return "would let a command replace a program on your PATH";
  }
  const held = limits.credentials.find((other) => other !== path && within(other, path) && statOf(other));
  return held && `holds the credentials in ${held}`;
}
