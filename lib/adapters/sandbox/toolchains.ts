import { basename, dirname, join } from "node:path";
import { entriesOf, statOf } from "../../base/system/look.ts";
import { searchPath } from "../../base/system/which.ts";
import { type Env, pathsNamed } from "../../core/trust/variables.ts";
import { type Rule, within } from "./description.ts";
import { CERTIFICATES, LIBRARY_PATHS, TOOLCHAIN_HOMES } from "./environment.ts";
import { realOf, trace } from "./paths.ts";

export interface Bounds {
  home: string;
  /** A toolchain may lie in one of these, and may not contain one. */
  hidden: readonly string[];
  /** Nothing in these comes back. */
  closed: readonly string[];
}

/** The system's own folders hold thousands of programs, and no link into a home folder. */
const SYSTEM = /^(\/usr)?\/s?bin$/;
/** Folders that hold many people's or projects' things. */
const SHARED = [
  "/opt",
  "/srv",
  "/etc",
  "/var/lib",
  "/var/www",
  "/mnt/c/Users",
  "/media",
  "/data",
  "/home",
  "/root",
  "/Users",
];
const TOO_WIDE = [".local", ".local/share", ".cargo", ".config", ".cache", ".claude", "Library"];
/** Python's user packages, and the versions that version managers default to. */
const COMPANIONS = [".local/lib", ".local/share/uv/python", ".tool-versions", ".config/mise/config.toml"];

/** The toolchain variables, with the default filled in where that folder exists. */
export function toolchainHomes(env: Env, home: string): Env {
  return Object.fromEntries(
    Object.entries(TOOLCHAIN_HOMES).flatMap(([name, usual]) => {
      const path = env[name] || (usual && join(home, usual));
      return path && statOf(path) ? [[name, path]] : [];
    }),
  );
}

/** Read-only rules for what PATH and the toolchain variables name. */
export function toolchains(env: Env, bounds: Bounds): Rule[] {
  const isOpen = (path: string): boolean => !bounds.closed.some((folder) => within(path, folder));
  const folders = searchPath(env.PATH).filter((folder) => isOpen(folder) && isOpen(realOf(folder)));
  const linked = folders.filter((folder) => !SYSTEM.test(folder)).flatMap((folder) =>
    entriesOf(folder).filter((entry) => entry.isSymlink).map((entry) => join(folder, entry.name))
  );
  const named = [
    ...Object.values(toolchainHomes(env, bounds.home)),
    ...pathsNamed(env, CERTIFICATES),
    ...LIBRARY_PATHS.flatMap((name) => searchPath(env[name])),
    ...COMPANIONS.map((path) => join(bounds.home, path)),
  ];

  return [
    ...[...folders, ...linked.filter((path) => statOf(path)?.isFile)].flatMap((path) => withItsRoot(path, bounds)),
    ...named.flatMap((path) => exposed(path, bounds, (real) => [real])),
  ].filter(({ path }) => isOpen(path));
}

/** A program, or a folder of programs, with the installation that it is part of. */
export function withItsRoot(path: string, bounds: Bounds): Rule[] {
  return exposed(path, bounds, (real) => [...rootsOf(statOf(real)?.isDirectory ? real : dirname(real)), real]);
}

function exposed(path: string, { home, hidden }: Bounds, choices: (real: string) => string[]): Rule[] {
  if (!statOf(path)) return [];
  const { real, links } = trace(path);
  const wide = [...hidden, ...SHARED, ...TOO_WIDE.map((name) => join(realOf(home), name))];
  const choice = choices(real).find((folder) => !wide.some((other) => within(other, folder)));
  return choice ? [...links, { access: "read", path: choice }] : [];
}

function rootsOf(folder: string): string[] {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder);
  if (packages) return [packages[0]];
  const parent = dirname(folder);
  const has = (name: string): boolean => statOf(join(parent, name)) !== undefined;
  // A project's own bin folder on PATH does not make the project a toolchain.
  const isInstallation = (): boolean =>
    has("libexec") || has("pyvenv.cfg") || (has("lib") && !has(".git") && !has(".env"));
  return basename(folder) === "shims" || (/^(s|conda)?bin$/.test(basename(folder)) && isInstallation()) ? [parent] : [];
}
