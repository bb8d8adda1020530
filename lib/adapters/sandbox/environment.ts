import { join } from "node:path";
import { holdsGitHubToken } from "../../core/trust/secrets.ts";

export type Env = Record<string, string>;

/** Every child of a shift carries this, so that the reaper can find it. */
export const MARK = "POLAKO_SHIFT";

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
  MARK, "PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "LOCALE_ARCHIVE", "TZ", "TERM", "NO_COLOR",
  "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
  ...CERTIFICATES, "DENO_TLS_CA_STORE", ...Object.keys(TOOLCHAIN_HOMES),
  "RUSTUP_TOOLCHAIN", "PYENV_VERSION", "RBENV_VERSION", "GOTOOLCHAIN", "GOFLAGS", "SDKROOT", "DENO_NO_UPDATE_CHECK",
  "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH",
  "npm_config_registry", "NPM_CONFIG_REGISTRY", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "GOPROXY", "GOSUMDB",
];

const MODEL = ["ANTHROPIC_*", "CLAUDE_CODE_*", "DISABLE_*", "API_TIMEOUT_MS", "MAX_THINKING_TOKENS"];

const AWS = { names: ["AWS_*"], files: [".aws"] };
const GOOGLE = {
  names: ["GOOGLE_*", "GCLOUD_PROJECT", "CLOUD_ML_REGION", "VERTEX_REGION_*"],
  files: [".config/gcloud/application_default_credentials.json"],
};

/** By the variable that switches a cloud on: what its login needs. Files are relative to the home folder. */
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: AWS,
  CLAUDE_CODE_USE_MANTLE: AWS,
  CLAUDE_CODE_USE_ANTHROPIC_AWS: AWS,
  CLAUDE_CODE_USE_VERTEX: GOOGLE,
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: GOOGLE,
  CLAUDE_CODE_USE_FOUNDRY: { names: ["AZURE_*"], files: [".azure"] },
};

export function cloudsOf(env: Env): { names: string[]; files: string[] }[] {
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(env[name] ?? "");
  return Object.entries(CLOUDS).filter(([name]) => isOn(name)).map(([, cloud]) => cloud);
}

/** What the settings allow of the operator's environment. `more` holds NAME, PREFIX_* or NAME=value. */
export function allowed(env: Env, more: readonly string[]): Env {
  const given = more.filter((entry) => entry.includes("=")).map((entry) => entry.split(/=(.*)/s, 2));
  return { ...pick(env, [...GENERAL, ...more]), ...Object.fromEntries(given) };
}

/** The model's key and settings. The variables in Claude Code's settings may turn a cloud on too. */
export function forModel(env: Env, fromSettings: Env): Env {
  return pick(env, [...MODEL, ...cloudsOf({ ...env, ...fromSettings }).flatMap(({ names }) => names)]);
}

export function cachesIn(folder: string): Env {
  const caches = Object.entries(CACHES).map(([name, path]) => [name, join(folder, path)]);
  return { ...Object.fromEntries(caches), MAVEN_OPTS: `-Dmaven.repo.local=${join(folder, "maven")}` };
}

/** Without a sandbox, the operator's own caches and logins are within reach, and stay in use. */
export function ownFolders(env: Env): Env {
  return pick(env, [...Object.keys(CACHES), "MAVEN_OPTS", "CLAUDE_CONFIG_DIR"]);
}

const GITHUB_NAMES = /(?:^|_)(?:GH|GITHUB)_(?:\w+_)?(?:TOKEN|PAT)$/i;

export function isGitHubName(name: string): boolean {
  return GITHUB_NAMES.test(name);
}

/** Drops GitHub tokens: by name, by shape, and copies of the operator's under another name. */
export function withoutGitHub(env: Env, operator: Env): Env {
  const tokens = Object.entries(operator).filter(([name, value]) => isGitHubName(name) && value.length >= 12);
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) =>
      !isGitHubName(name) && !holdsGitHubToken(value) && !tokens.some(([, token]) => value.includes(token))
    ),
  );
}

function pick(env: Env, patterns: readonly string[]): Env {
  const matches = (name: string): boolean =>
    patterns.some((pattern) => pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern);
  return Object.fromEntries(Object.entries(env).filter(([name]) => matches(name)));
}
