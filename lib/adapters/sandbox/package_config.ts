/** The operator's own settings for package managers: the registries in them are opened, and the tokens are not shown. */
import { dirname, join } from "node:path";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { ifReadable } from "../../base/system/look.ts";
import { holdsRegistryToken, registryLinesOf } from "../../core/network/credentials.ts";
import { type Env, pathsNamed } from "../../core/trust/variables.ts";
import { accessAt, type Rule } from "./description.ts";
import { realOf } from "./paths.ts";

export interface PackageConfig {
  path: string;
  /** Its usual path in the home folder, which tells its kind. */
  name: string;
  text: string;
  holdsToken: boolean;
}

const [NPM, PIP] = [".npmrc", ".config/pip/pip.conf"];
// deno-fmt-ignore
const IN_HOME = [
  ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".config/uv/uv.toml", ".pypirc", ".condarc", ".cargo/config.toml", ".cargo/config",
  ".cargo/credentials", ".cargo/credentials.toml", ".m2/settings.xml", ".gradle/init.gradle", ".gradle/gradle.properties",
  ".config/go/env", ".gem/credentials", ".bundle/config", ".config/composer/auth.json", ".nuget/NuGet/NuGet.Config", ".netrc",
];

export function packageConfigs(env: Env, home: string): PackageConfig[] {
  const userNpm = pathsNamed(env, ["NPM_CONFIG_USERCONFIG", "npm_config_userconfig"])[0] ?? join(home, NPM);
  const userPip = [".pip/pip.conf", PIP, "Library/Application Support/pip/pip.conf"].map((name) => join(home, name));
  const candidates = [
    ...["/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc", userNpm].map((path) => ({ path, name: NPM })),
    ...["/etc/pip.conf", ...userPip, ...pathsNamed(env, ["PIP_CONFIG_FILE"])].map((path) => ({ path, name: PIP })),
    ...pathsNamed(env, ["CARGO_HOME"]).map((path) => ({ path: join(path, "config.toml"), name: ".cargo/config.toml" })),
    ...IN_HOME.map((name) => ({ path: join(home, name), name })),
  ];
  return candidates.flatMap(({ path, name }) => {
    const text = ifReadable(() => Deno.readTextFileSync(path));
    return text === undefined ? [] : [{ path: realOf(path), name, text, holdsToken: holdsRegistryToken(text) }];
  });
}

/** The configs that these settled rules show, and those that they do not. */
export function byVisibility(
  configs: readonly PackageConfig[],
  rules: readonly Rule[],
): Record<"shown" | "hidden", PackageConfig[]> {
  const isShown = ({ path }: PackageConfig): boolean => ["read", "write"].includes(accessAt(rules, path));
  return { shown: configs.filter(isShown), hidden: configs.filter((config) => !isShown(config)) };
}

/** Writes what npm and pip need of these configs into a folder, as into a home folder. Returns the names written. */
export function writeRegistrySettings(configs: readonly PackageConfig[], folder: string): string[] {
  return [NPM, PIP].filter((wanted) => {
    // pip refuses a file that has a section twice, and the last file is the one that it would obey.
    const lines = configs.filter(({ name }) => name === wanted).map(({ text }) => registryLinesOf(text))
      .findLast((text) => text.includes("://"));
    if (!lines) return false;
    makePrivateFolder(dirname(join(folder, wanted)));
    Deno.writeTextFileSync(join(folder, wanted), lines);
    return true;
  });
}
