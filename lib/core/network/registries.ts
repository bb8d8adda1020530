/** The package registries that a project and its operator use. */
import { type AllowedHost, allowedUrl } from "./allowlist.ts";
import { isAddress } from "./scope.ts";
import { withoutUrlLogins } from "./url_login.ts";

/** What a project's own commit says of its packages. */
export interface ProjectFiles {
  paths: readonly string[];
  /** Of each of its `REGISTRY_FILES`, the lines that match `REGISTRY_LINES`. */
  texts: ReadonlyMap<string, string>;
}

interface Ecosystem {
  /** The names of the files that show it. */
  files: RegExp;
  /** Its programs, for a setup command or gate that uses one without such a file. */
  programs: RegExp;
  hosts: readonly string[];
}

// deno-fmt-ignore
const ECOSYSTEMS: readonly Ecosystem[] = [
  { files: /^(package\.json|deno\.jsonc?)$/, programs: /^(npm|npx|pnpm|yarn|bunx?|corepack|deno)$/, hosts: ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org", "jsr.io", "npm.jsr.io"] },
  { files: /^deno\.jsonc?$/, programs: /^deno$/, hosts: ["deno.land"] },
  { files: /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|tox\.ini|.*requirements.*\.(txt|in))$/, programs: /^(pip[3x]?|uvx?|poetry|pdm|tox)$/, hosts: ["pypi.org", "files.pythonhosted.org"] },
  { files: /^(environment\.ya?ml|pixi\.toml)$/, programs: /^(conda|(micro)?mamba|pixi)$/, hosts: ["conda.anaconda.org", "repo.anaconda.com"] },
  { files: /^Cargo\.toml$/, programs: /^cargo$/, hosts: ["index.crates.io", "static.crates.io"] },
  { files: /^go\.(mod|work)$/, programs: /^go$/, hosts: ["proxy.golang.org", "sum.golang.org"] },
  { files: /^(pom\.xml|build\.(sbt|gradle(\.kts)?)|deps\.edn|project\.clj)$/, programs: /^(mvnw?|gradlew?|sbt)$/, hosts: ["repo.maven.apache.org", "repo1.maven.org"] },
  { files: /^(build|settings)\.gradle(\.kts)?$/, programs: /^gradlew?$/, hosts: ["plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org", "dl.google.com", "maven.google.com"] },
  { files: /^Gemfile$|\.gemspec$/, programs: /^(bundle|gem)$/, hosts: ["rubygems.org", "index.rubygems.org"] },
  { files: /^composer\.json$/, programs: /^composer$/, hosts: ["repo.packagist.org", "codeload.github.com"] },
  { files: /\.(csproj|fsproj|vbproj|slnx?)$/, programs: /^dotnet$/, hosts: ["api.nuget.org", "globalcdn.nuget.org"] },
  { files: /^(mix\.exs|rebar\.config)$/, programs: /^(mix|rebar3)$/, hosts: ["repo.hex.pm", "builds.hex.pm"] },
  { files: /^pubspec\.yaml$/, programs: /^(dart|flutter)$/, hosts: ["pub.dev"] },
  { files: /\.cabal$/, programs: /^(cabal|stack)$/, hosts: ["hackage.haskell.org"] },
];

/** A kind of file, and what stands before a registry's URL in it. Other URLs, such as a home page, open nothing. */
interface Source {
  globs: readonly string[];
  before: RegExp;
  /** Tools write a lockfile and few people read it, so it opens nothing on a private network. */
  isLockfile?: boolean;
}

// deno-fmt-ignore
const SOURCES: readonly Source[] = [
  { globs: [".npmrc", "npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml"], before: /(registry(Server)?|disturl)"?\s*[=: ]\s*$/i },
  { globs: ["bunfig.toml", ".bunfig.toml", ".cargo/config", ".cargo/config.toml", "uv.toml", "nuget.config", "NuGet.Config", "NuGet.config"], before: /=\s*\[?("sparse\+)?$/ },
  { globs: ["pip.conf", ".condarc", "environment.yml"], before: /(index[-_]url|find[-_]links|channel_alias)\s*[=:].*$|^\s*(- )?$/i },
  { globs: ["*requirements*.txt", "*requirements*.in", "requirements/*.txt"], before: /^\s*(-i|-f|--(extra-)?index-url|--find-links)[\s=]*$/ },
  { globs: ["pyproject.toml", "Pipfile"], before: /^\s*((extra-)?index-)?url\s*=\s*\[?$/ },
  { globs: ["Gemfile"], before: /\bsource\b[\s:(]*$/ },
  { globs: ["pom.xml", "settings.xml"], before: /<(repository|pluginRepository|mirror)>.*<url>\s*$/ },
  { globs: ["*.gradle", "*.gradle.kts", "*-wrapper.properties"], before: /(\bmaven\b.*|^\s*url\s*=?\s*uri\(|distributionUrl=)$/ },
  { globs: ["go/env"], before: /^GOPROXY=.*$/ },
  { globs: ["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml"], before: /\b(resolved|tarball)"?:?\s*$/, isLockfile: true },
  { globs: ["uv.lock", "poetry.lock", "Pipfile.lock", "Cargo.lock", "Gemfile.lock"], before: /(\b(registry|url)"?\s*[=:]\s*|sparse\+|\bremote: )$/, isLockfile: true },
];

/** The files in which a project may name a registry, in any folder. */
export const REGISTRY_FILES = SOURCES.flatMap(({ globs }) => globs);

/** A URL, a tag of XML or a variable, as an extended regular expression. */
export const REGISTRY_LINES = "://|<[!/a-z]|-->|[$][{]";

// deno-fmt-ignore
export const REGISTRY_VARIABLES = [
  "npm_config_registry", "NPM_CONFIG_REGISTRY", "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "COREPACK_NPM_REGISTRY", "JSR_URL",
  "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "GOPROXY",
];

/** Anyone can get an account on these and push to it, so only `sandbox.hosts` opens them. */
const CODE_HOSTS = /^((www|api|gist)\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)$/;
const URLS = /https?:\/\/[^\s"'<>,|)\]}]+/gi;
const COMMENT = /^\s*(#|;|\/\/)/;
/** No registry's key is further from its URL than this. */
const LOOK_BACK = 400;

/** The default hosts of each ecosystem that these paths or commands show. */
export function defaultRegistries(paths: Iterable<string>, commands: string): AllowedHost[] {
  const names = [...new Set([...paths].map((path) => path.slice(path.lastIndexOf("/") + 1)))];
  const words = commands.split(/[^\w.-]+/);
  return ECOSYSTEMS
    .filter(({ files, programs }) =>
      names.some((name) => files.test(name)) || words.some((word) => programs.test(word))
    )
    .flatMap(({ hosts }) => hosts.map((host) => ({ host, named: false })));
}

/** The registries that a package manager's config, manifest or lockfile names. */
export function registriesIn(path: string, text: string): AllowedHost[] {
  const source = SOURCES.find(({ globs }) => globs.some((glob) => matches(glob, path)));
  if (!source) return [];
  const urls = statementsOf(path, text).flatMap((line) =>
    [...line.matchAll(URLS)].filter(({ index }) =>
      source.before.test(line.slice(Math.max(0, index - LOOK_BACK), index).replace(/["']$/, ""))
    ).map(([url]) => url)
  );
  const origins = new Set(urls.map((url) => /^\w+:\/\/[^/]*/.exec(url)?.[0] ?? url));
  return [...origins].flatMap((url) => allowedUrl(url, !source.isLockfile)).filter(({ host }) =>
    !CODE_HOSTS.test(host)
  );
}

/** Those of a project. A file in a subfolder may be a test's fixture, so it opens neither this machine nor a bare private address. */
export function projectRegistries(texts: ProjectFiles["texts"]): AllowedHost[] {
  return [...texts].flatMap(([path, text]) => {
    const isTop = REGISTRY_FILES.some((glob) => matches(glob, path, "^"));
    const isLocal = (host: string): boolean => isAddress(host) || /(^|\.)localhost$/.test(host);
    return registriesIn(path, text).map((entry) => isTop || !isLocal(entry.host) ? entry : { ...entry, named: false });
  });
}

export function registriesInVariables(env: Readonly<Record<string, string>>): AllowedHost[] {
  const urls = REGISTRY_VARIABLES.flatMap((name) => withoutUrlLogins(env[name] ?? "").match(URLS) ?? []);
  return urls.flatMap((url) => allowedUrl(url, true));
}

/** The lines that count. An element of XML, such as a repository, is put on one. */
function statementsOf(path: string, text: string): string[] {
  const plain = withoutUrlLogins(text.replace(/^\ufeff/, "").replaceAll("\\:", ":"));
  if (!/\.(xml|config)$/i.test(path)) return plain.split(/\r?\n/).filter((line) => !COMMENT.test(line));
  const live = plain.split("<!--").map((part, index) => index === 0 ? part : part.split("-->")[1] ?? "");
  return live.join("").replace(/\s+/g, " ").split(/<\/(?:repository|pluginRepository|mirror)>/);
}

function matches(glob: string, path: string, start = "(^|/)"): boolean {
  return new RegExp(`${start}${glob.replaceAll(".", "\\.").replaceAll("*", "[^/]*")}$`).test(path);
}
