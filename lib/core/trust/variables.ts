/** Picks from an environment. */
import { holdsGitHubToken } from "./secrets.ts";

export type Env = Record<string, string>;

const GITHUB_NAMES = /(?:^|_)(?:GH|GITHUB)_(?:\w+_)?(?:TOKEN|PAT)$/i;

/** What the entries name: each is NAME, PREFIX_* or NAME=value. */
export function named(env: Env, entries: readonly string[]): Env {
  const given = entries.filter((entry) => entry.includes("=")).map((entry) => entry.split(/=(.*)/s, 2));
  const isNamed = (name: string): boolean =>
    entries.some((entry) => entry.endsWith("*") ? name.startsWith(entry.slice(0, -1)) : name === entry);
  return { ...filtered(env, isNamed), ...Object.fromEntries(given) };
}

export function filtered(env: Env, keeps: (name: string, value: string) => boolean): Env {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => keeps(name, value)));
}

/** The absolute paths that these variables hold. */
export function pathsNamed(env: Env, names: readonly string[]): string[] {
  return names.map((name) => env[name] ?? "").filter((path) => path.startsWith("/"));
}

export function isGitHubName(name: string): boolean {
  return GITHUB_NAMES.test(name);
}

/** Drops GitHub tokens: by name, by shape, and copies of the operator's under another name. */
export function withoutGitHub(env: Env, operator: Env): Env {
  const tokens = Object.values(filtered(operator, (name, value) => isGitHubName(name) && value.length >= 12));
  return filtered(
    env,
    (name, value) => !isGitHubName(name) && !holdsGitHubToken(value) && !tokens.some((token) => value.includes(token)),
  );
}
