/** Which hosts a confined command may reach. */
import { bracketed, type Endpoint, endpointOf, isLocalhost, parseAuthority } from "./endpoint.ts";
import { isAddress, scopeOf } from "./scope.ts";

export interface AllowedHost {
  /** A name, an address, or `*.example.com` for every name below that one. */
  host: string;
  /** Without one, 80 and 443. */
  port?: number;
  /** A person named this very host, so it may lie on their own network. */
  named: boolean;
}

/** The entry of `sandbox.hosts` that leaves the network as it is outside. */
export const ANY_HOST = "*";

const WEB_PORTS = [80, 443];

/** Reads an entry as people write it: a host, `host:port`, `*.example.com`, `.example.com` or a URL. */
export function parseAllowedHost(entry: string): AllowedHost | undefined {
  const text = entry.trim();
  const [, wildcard, rest = ""] = /^(?:https?:\/\/)?(\*?\.)?([^/]*)/i.exec(text) ?? [];
  // A slash after a bare address starts a range, which would silently shrink to one address.
  if (!text.includes("://") && /\/\d+$/.test(text)) return undefined;
  const authority = parseAuthority(rest) ?? parseAuthority(`[${rest}]`);
  if (!authority || (wildcard && isAddress(authority.host))) return undefined;
  return { ...authority, host: `${wildcard ? "*." : ""}${authority.host}`, named: !wildcard };
}

/** The host of a URL, on that URL's port. Sites move between 80 and 443, so either opens both. */
export function allowedUrl(url: string, named: boolean): AllowedHost[] {
  const endpoint = endpointOf(url);
  if (!endpoint) return [];
  const { host, port } = endpoint;
  return [WEB_PORTS.includes(port) && !isLocalhost(host) ? { host, named } : { host, port, named }];
}

/** The entry that lets an endpoint through. One that names it beats one that does not. */
export function entryFor(list: readonly AllowedHost[], { host, port }: Endpoint): AllowedHost | undefined {
  const matches = list.filter((entry) =>
    (entry.port === undefined ? WEB_PORTS : [entry.port]).includes(port) &&
    (entry.host.startsWith("*.")
      ? host.endsWith(entry.host.slice(1))
      : entry.host === host || (isLocalhost(entry.host) && isLocalhost(host)))
  );
  return matches.find(({ named }) => named) ?? matches[0];
}

/** Whether a host that is on the list may be reached at the address that it resolved to. */
export function mayReach({ host, named }: AllowedHost, address: string): boolean {
  const scope = scopeOf(address);
  return scope === "public" || (named && (scope === "private" || host === address));
}

/** The ports of this machine among the entries. Commands reach those as `localhost`, past the proxy. */
export function localPorts(list: readonly AllowedHost[]): number[] {
  return [...new Set(list.flatMap(({ host, port, named }) => named && port && isLocalhost(host) ? [port] : []))];
}

/** The config key and the value that would open an endpoint. */
export function settingFor({ host, port }: Endpoint): { key: string; value: string | number } {
  if (isLocalhost(host)) return { key: "sandbox.ports", value: port };
  const name = bracketed(host);
  return { key: "sandbox.hosts", value: WEB_PORTS.includes(port) ? name : `${name}:${port}` };
}
