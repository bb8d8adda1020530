import { join } from "node:path";
import { isModelKey, isRegistrySetting, isRegistryToken, isStandIn } from "../../core/network/credentials.ts";
import { REGISTRY_VARIABLES } from "../../core/network/registries.ts";
import { PROXY_VARIABLES } from "../../core/network/upstream.ts";
import { withoutUrlLogins } from "../../core/network/url_login.ts";
import { type Env, filtered, named } from "../../core/trust/variables.ts";

/** Variables that name a toolchain's folder, and where in the home folder it lies by default. */
export const TOOLCHAIN_HOMES: Record<string, string | undefined> = {
  RUSTUP_HOME: ".rustup",
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  NVM_DIR: ".nvm",
  VOLTA_HOME: ".volta",
  ASDF_DATA_DIR: ".asdf",
  SDKMAN_DIR: ".sdkman",
  MISE_DATA_DIR: ".local/share/mise",
  ASDF_DIR: undefined,
  JAVA_HOME: undefined,
  GOROOT: undefined,
  DOTNET_ROOT: undefined,
  ANDROID_HOME: undefined,
  CONDA_PREFIX: undefined,
  DEVELOPER_DIR: undefined,
};

// deno-fmt-ignore
export const CERTIFICATES = [
  "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO",
  "DENO_CERT", "CARGO_HTTP_CAINFO", "PIP_CERT", "AWS_CA_BUNDLE", "NIX_SSL_CERT_FILE", "npm_config_cafile",
];

/** Variables that list folders of libraries and headers. */
export const LIBRARY_PATHS = ["CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"];

/** Each cache's variable, and its folder among polako's own. */
const CACHES = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  pnpm_config_store_dir: "pnpm",
  PNPM_HOME: "pnpm-home",
  COREPACK_HOME: "corepack",
  YARN_CACHE_FOLDER: "yarn",
  YARN_GLOBAL_FOLDER: "yarn-global",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  CARGO_HOME: "cargo",
  GOPATH: "go",
  GOCACHE: "go-build",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  UV_PYTHON_INSTALL_DIR: "uv-python",
  GRADLE_USER_HOME: "gradle",
  NUGET_PACKAGES: "nuget",
};

// deno-fmt-ignore
const GENERAL = [
  "PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "LOCALE_ARCHIVE", "TZ", "TERM", "NO_COLOR",
  ...CERTIFICATES, "DENO_TLS_CA_STORE", ...Object.keys(TOOLCHAIN_HOMES),
  "RUSTUP_TOOLCHAIN", "PYENV_VERSION", "RBENV_VERSION", "GOTOOLCHAIN", "GOFLAGS", "SDKROOT", "DENO_NO_UPDATE_CHECK",
  "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", ...LIBRARY_PATHS,
  ...REGISTRY_VARIABLES, "GOSUMDB", "CARGO_NET_GIT_FETCH_WITH_CLI",
];

/** What the settings allow of the operator's environment. `more` holds NAME, PREFIX_* or NAME=value. */
export function allowed(env: Env, more: readonly string[]): Env {
  return named(env, [...GENERAL, ...more]);
}

/** A model's key is for the agent that declares it, whatever the settings name. So is a copy under another name. */
export function withoutModelKeys(env: Env, operator: Env, agents: readonly string[]): Env {
  const isKey = (name: string, value: string): boolean =>
    (isModelKey(name) || agents.includes(name)) && !isStandIn(value);
  const keys = Object.entries(operator).filter(([name, value]) => isKey(name, value) && value.length >= 12);
  return filtered(env, (name, value) => !isKey(name, value) && !keys.some(([, key]) => value.includes(key)));
}

/** What is left for any command but setup. `more` are the variables that package configs take their tokens from. */
export function withoutRegistryTokens(env: Env, more: readonly string[]): Env {
  const kept = Object.entries(env).map(([name, value]) => {
    // npm and Yarn refuse to start if their config names a variable that is not set.
    if (isRegistryToken(name) || more.includes(name)) return [name, isStandIn(value) ? value : "withheld"];
    return [name, REGISTRY_VARIABLES.includes(name) || isRegistrySetting(name) ? withoutUrlLogins(value) : value];
  });
  return Object.fromEntries(kept);
}

/** Sends each package manager to the proxy. Java's ignore the usual variables. */
export function proxiedBy(port: number, { MAVEN_OPTS = "", GRADLE_OPTS = "", SBT_OPTS = "" }: Env): Env {
  const url = `http://127.0.0.1:${port}`;
  const java = ["http", "https"].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`).join(
    " ",
  );
  const usual = { http_proxy: url, https_proxy: url, no_proxy: "localhost,127.0.0.1,::1,0.0.0.0,.localhost" };
  return {
    ...inBothCases(usual),
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
    NODE_USE_ENV_PROXY: "1",
    MAVEN_OPTS: `${MAVEN_OPTS} ${java} -Daether.connector.http.useSystemProperties=true`.trim(),
    GRADLE_OPTS: `${GRADLE_OPTS} ${java}`.trim(),
    SBT_OPTS: `${SBT_OPTS} ${java}`.trim(),
  };
}

/** With the machine's own network, commands use the operator's proxy, but not to reach the gateway. */
export function ownProxy(env: Env): Env {
  const exempt = [env.no_proxy || env.NO_PROXY, "127.0.0.1"].filter(Boolean).join();
  return {
    ...named(env, PROXY_VARIABLES),
    ...env.no_proxy !== "*" && env.NO_PROXY !== "*" && inBothCases({ no_proxy: exempt }),
  };
}

function inBothCases(env: Env): Env {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => [[name, value], [name.toUpperCase(), value]]),
  );
}

export function cachesIn(folder: string): Env {
  const caches = Object.entries(CACHES).map(([name, path]) => [name, join(folder, path)]);
  return { ...Object.fromEntries(caches), MAVEN_OPTS: `-Dmaven.repo.local=${join(folder, "maven")}` };
}

/** Without a sandbox, the operator's own caches and proxy are within reach, and stay in use. */
export function ownFolders(env: Env): Env {
  return named(env, [...Object.keys(CACHES), "MAVEN_OPTS", ...PROXY_VARIABLES]);
}
