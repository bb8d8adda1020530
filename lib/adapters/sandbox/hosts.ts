/** The hosts that are open to a command. */
import { usage } from "../../base/stop.ts";
import type { Settings } from "../../config/options.ts";
import { type AllowedHost, ANY_HOST, parseAllowedHost } from "../../core/network/allowlist.ts";
import {
  defaultRegistries,
  projectRegistries,
  registriesIn,
  registriesInVariables,
} from "../../core/network/registries.ts";
import type { ProjectFiles } from "../../core/network/registries.ts";
import type { Env } from "../../core/trust/variables.ts";
import type { PackageConfig } from "./package_config.ts";

/** What the settings name, or undefined if they leave the network open. */
export function namedHosts(settings: Pick<Settings, "sandbox.hosts" | "sandbox.ports">): AllowedHost[] | undefined {
  const entries = settings["sandbox.hosts"].map((entry) => entry.trim()).filter(Boolean);
  const hosts = entries.filter((entry) => entry !== ANY_HOST).map((entry) => {
    const host = parseAllowedHost(entry);
    if (host) return host;
    throw usage(
      `sandbox.hosts names ${JSON.stringify(entry)}, which is not a host.\n` +
        'Write it as "example.com", "example.com:8443" or "*.example.com", or write "*" for all.',
    );
  });
  const ports = settings["sandbox.ports"].map((port) => ({ host: "localhost", port, named: true }));
  return entries.includes(ANY_HOST) ? undefined : [...hosts, ...ports];
}

export function registryHosts(
  { paths, texts }: ProjectFiles,
  configs: readonly PackageConfig[],
  env: Env,
  { setup, verify, teardown, integrationVerify, gates }: Settings,
): AllowedHost[] {
  return [
    ...defaultRegistries(paths, [setup, verify, teardown, integrationVerify, ...Object.values(gates)].join(" ")),
    ...projectRegistries(texts),
    ...configs.flatMap(({ name, text }) => registriesIn(name, text)),
    ...registriesInVariables(env),
  ];
}
