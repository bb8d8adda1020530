/** The operator's own settings for package managers: the registries in them are opened, and the tokens are not shown. */
import { basename, dirname, join } from "node:path";
import { expandHome, homeFolder, makePrivateFolder } from "../../base/system/folders.ts";
import { ifReadable } from "../../base/system/look.ts";
import { holdsRegistryToken } from "../../core/network/credentials.ts";
import { carriedSettings, configText, namesAuthorities, NPM, PIP } from "../../core/network/package_settings.ts";
import { type Env, pathsNamed } from "../../core/trust/variables.ts";
import { MAC } from "./confine.ts";
import { accessAt, type Rule } from "./description.ts";
import { realOf } from "./paths.ts";

export interface PackageConfig {
  path: string;
  /** Its usual path in the home folder, which tells its kind. */
  name: string;
  text: string;
  holdsToken: boolean;
}

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
// deno-fmt-ignore
const IN_HOME = [
  ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".config/uv/uv.toml", ".pypirc", ".condarc", ".cargo/config.toml", ".cargo/config",
  ".cargo/credentials", ".cargo/credentials.toml", ".m2/settings.xml", ".gradle/init.gradle", ".gradle/gradle.properties",
  ".config/go/env", ".gem/credentials", ".bundle/config", ".config/composer/auth.json", ".nuget/NuGet/NuGet.Config", ".netrc",
];

/** Whether a path, from the home folder on, is one of these configs. */
export function isPackageConfig(name: string): boolean {
  return [NPM, PIP, ...IN_HOME].includes(name);
}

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
  const files = new Map<string, string>();
  for (const name of [NPM, PIP]) {
    const texts = configs.filter((config) => config.name === name).map(({ text }) => text);
    const settings = carriedSettings(name, texts).map((setting) => {
      const certificates = namesAuthorities(name, setting) && certificatesAt(setting.value);
      if (!certificates) return setting;
      const copy = `${basename(name)}.${files.size}.pem`;
      files.set(copy, certificates);
      return { ...setting, value: join(MAC ? folder : realOf(homeFolder()), copy) };
    });
    if (settings.length > 0) files.set(name, configText(settings));
  }
  for (const [name, text] of files) {
    makePrivateFolder(dirname(join(folder, name)));
    Deno.writeTextFileSync(join(folder, name), text);
  }
  return [...files.keys()];
}

/** The certificates alone: a private key may lie in the same file. */
function certificatesAt(written: string): string | undefined {
  const path = expandHome(written.replace(/^(["'])(.*)\1$/, "$2").replace(/^\$\{HOME\}/, "~"));
  return ifReadable(() => Deno.readTextFileSync(path))?.match(CERTIFICATE)?.map((text) => `${text}\n`).join("");
}
