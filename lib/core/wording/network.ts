import { settingFor } from "../network/allowlist.ts";
import { holdsRegistryToken } from "../network/credentials.ts";
import { authorityOf, type Endpoint } from "../network/endpoint.ts";
import { keysLeftOut, NPM, PIP } from "../network/package_settings.ts";
import { registriesIn } from "../network/registries.ts";
import { holdsGitHubToken } from "../trust/secrets.ts";
import { isGitHubName } from "../trust/variables.ts";

/** A command chooses the names, so it cannot fill a terminal or a comment with them. */
export const MAX_REFUSED_HOSTS = 10;

/** By a setting's key, where its value came from. */
export type Sources = Readonly<Record<string, string | undefined>>;

export interface Refusal extends Endpoint {
  /** Known outside the proxy alone. */
  sources?: Sources;
}

/** Where to add to these settings. Lists are not merged, so it is of no use to add to one that is overridden. */
export function configFor(keys: readonly string[], sources: Sources = {}): string {
  return keys.some((key) => sources[key] === ".polako.jsonc")
    ? "the repository's .polako.jsonc, whose list overrides your own"
    : "your config";
}

/** Names the hosts that the sandbox refused, and the config that opens them. */
export function refusedHosts(endpoints: readonly Refusal[], quoted = (text: string): string => text): string {
  const settings = Object.entries(Object.groupBy(endpoints.map(settingFor), ({ key }) => key));
  const lines = settings.map(([key, entries]) =>
    `"${key}": [${[...new Set(entries!.map(({ value }) => JSON.stringify(value)))].join(", ")}]`
  );
  const names = [...new Set(endpoints.map((endpoint) => authorityOf(endpoint).replace(/:(80|443)$/, "")))];
  const config = configFor(settings.map(([key]) => key), endpoints[0]?.sources);
  return `The sandbox refused ${names.map((name) => quoted(name)).join(", ")}. If the work needs ${
    names.length > 1 ? "them" : "it"
  }, ` +
    `add this to ${config}: ${quoted(lines.join(", "))}`;
}

/** Says that setup does not get a variable from which a package manager's config takes its token. */
export function variableLeftOut(name: string, value: string, sources?: Sources): string {
  return `Setup does not get ${name}, from which a package config takes its token. ` +
    (isGitHubName(name) || holdsGitHubToken(value)
      ? "It is a GitHub token, which no workspace ever gets."
      : `Add "${name}" to sandbox.env in ${configFor(["sandbox.env"], sources)}. Only setup then gets it.`);
}

interface Config {
  name: string;
  text: string;
}

/** Says what setup may miss of a package manager's config that it does not get: its token, or its other settings. */
export function tokenLeftOut(path: string, config: Config, sources?: Sources): string | undefined {
  const settings = settingsLeftOut(path, config);
  const hasToken = holdsRegistryToken(config.text);
  const token = hasToken && mayWantToken(config) && `Setup does not get the registry token in ${path}.`;
  if (!settings && !token) return undefined;
  const where = configFor(["sandbox.read"], sources);
  const advice = holdsGitHubToken(config.text)
    ? `It ${token ? "is" : "holds"} a GitHub token, which no workspace ever gets.`
    : `If ${token ? "it" : "the work"} needs it, add ${JSON.stringify(path)} to sandbox.read in ${where}.` +
      (hasToken ? " Only setup then sees that file." : "");
  return [settings, token, advice].filter(Boolean).join(" ");
}

/** npm names a registry in its token's key too. A login to its public one is mostly for publishing. */
function mayWantToken({ name, text }: Config): boolean {
  return registriesIn(name, text).length > 0 || (name === NPM && /^\s*\/\/(?!registry\.npmjs\.org\/)/m.test(text));
}

function settingsLeftOut(path: string, { name, text }: Config): string | undefined {
  if (name !== NPM && name !== PIP) {
    return registriesIn(name, text).length > 0 ? `The sandbox hides ${path}, which names a registry.` : undefined;
  }
  const keys = keysLeftOut(name, text);
  const proxy = keys.some((key) => key.endsWith("proxy")) ? " A proxy counts only in https_proxy and http_proxy." : "";
  return keys.length > 0 ? `The sandbox's copy of ${path} leaves out ${keys.join(", ")}.${proxy}` : undefined;
}
