import { join } from "node:path";
import { ifReadable, statOf } from "../../base/system/look.ts";
import { type Env, pathsNamed } from "../../core/trust/variables.ts";
import type { Rule } from "./description.ts";
import { realOf } from "./paths.ts";

const SHARED = ["/tmp", "/var/tmp", "/run"];
// deno-fmt-ignore
const FOLDER_VARIABLES = [
  "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMPDIR", "RUNNER_TEMP",
];
// deno-fmt-ignore
const CREDENTIALS = [
  ".ssh", ".gnupg", ".netrc", ".npmrc", ".yarnrc.yml", ".pypirc", ".aws", ".azure", ".kube", ".docker", ".config/gcloud",
  ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml", ".gradle/gradle.properties",
  ".password-store", ".local/share/keyrings", "Library/Keychains", ".polako",
];
const SYSTEM_GIT_CONFIGS = ["/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"];

/** The folders of the operator and of running programs. Commands find an empty one in the place of each. */
export function privateFolders(env: Env, home: string): string[] {
  return [...SHARED, ...pathsNamed(env, FOLDER_VARIABLES), home]
    .filter((path) => statOf(path)?.isDirectory).map(realOf).filter((path) => path !== "/");
}

export function ghConfigFolder(env: Env, home: string): string {
  return env.GH_CONFIG_DIR || join(configHome(env, home), "gh");
}

/** Where a GitHub credential may lie. No setting opens these. */
export function gitHubCredentials(env: Env, home: string): string[] {
  const configs = [
    ...SYSTEM_GIT_CONFIGS,
    ...pathsNamed(env, ["GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"]),
    join(home, ".gitconfig"),
    join(configHome(env, home), "git/config"),
  ].filter((path) => statOf(path)?.isFile);
  const stores = configs.flatMap((config) => storesNamedIn(config, home));
  const inHome = [".config/gh", ".config/hub", ".config/git/credentials", ".git-credentials"];
  return [ghConfigFolder(env, home), ...configs, ...stores, ...inHome.map((path) => join(home, path))].map(realOf);
}

/** The files that a git config names in `helper = store --file PATH`. */
function storesNamedIn(config: string, home: string): string[] {
  const text = ifReadable(() => Deno.readTextFileSync(config)) ?? "";
  const matches = [...text.matchAll(/\bstore +--file[= ]+["']?([~/][^\s"']+)/g)];
  return matches.map(([, file]) => file!.replace(/^~/, () => home));
}

function configHome(env: Env, home: string): string {
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

/** Other credentials, which show only when a setting names them. */
export function otherCredentials(env: Env, home: string): string[] {
  return [
    ...CREDENTIALS.map((path) => join(home, path)),
    ...pathsNamed(env, ["GNUPGHOME", "DOCKER_CONFIG", "NETRC", "NPM_CONFIG_USERCONFIG", "KUBECONFIG"]),
    ...pathsNamed(env, ["CARGO_HOME"]).flatMap((path) => [join(path, "credentials"), join(path, "credentials.toml")]),
  ].map(realOf);
}

/** The sockets that programs listen on now. Deno opens /proc only to a program that has all permissions. */
export function listeningSockets(): string[] {
  const table = ifReadable(() => Deno.readTextFileSync("/proc/net/unix")) ?? "";
  // The path is the eighth column.
  const paths = new Set([...table.matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].map(([, path]) => path!));
  return [...paths].filter((path) => statOf(path)?.isSocket).map(realOf);
}

/** Only what exists can be covered. */
export function masks(paths: readonly string[]): Rule[] {
  return paths.flatMap((path) => {
    const info = statOf(path);
    return info ? [{ access: "masked", path, folder: info.isDirectory }] : [];
  });
}
