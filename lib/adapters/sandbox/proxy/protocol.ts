/** What the supervisor and a command's proxy say to each other, a line of JSON at a time. */
import { type AllowedHost, localPorts } from "../../../core/network/allowlist.ts";
import type { Endpoint } from "../../../core/network/endpoint.ts";
import type { ApiShape, Usage } from "../../../core/network/metering.ts";

/** The first line to the proxy. */
export interface ProxyConfig {
  /** Without a list, no host is proxied: the command has this machine's network. */
  hosts?: AllowedHost[];
  api?: ApiShape;
  /** The operator's proxy variables. */
  upstream: Record<string, string>;
  /** The folder for its sockets, each named after the port that leads to it. Without one, it listens on loopback. */
  sockets?: string;
}

/** Each later line answers a request for the model: with the headers to set on it, or with none to refuse it. */
export interface Answer {
  id: number;
  headers?: Record<string, string>;
}

export type ProxyEvent =
  | { kind: "listening"; ports: Ports }
  | { kind: "refused"; target: Endpoint }
  | { kind: "request"; id: number; key: string }
  | { kind: "used"; usage: Usage };

export interface Ports {
  proxy?: number;
  gateway?: number;
}

/** In a network of the command's own. They lie above the ports that Linux hands out, so no test's server meets them. */
export const PRIVATE_PORTS = { proxy: 61_128, gateway: 61_129 };

/** Without privileges, nothing can listen on a lower port. */
const FIRST_FREE_PORT = 1_024;

/** The ports of this machine that have a socket of their own. */
export function servicePorts(hosts: readonly AllowedHost[] = []): number[] {
  return localPorts(hosts).filter((port) => port >= FIRST_FREE_PORT && !Object.values(PRIVATE_PORTS).includes(port));
}

/** The ports in a command's own network that lead out of it. */
export function forwardedPorts({ hosts, api }: Pick<ProxyConfig, "hosts" | "api">): number[] {
  return [PRIVATE_PORTS.proxy, ...api ? [PRIVATE_PORTS.gateway] : [], ...servicePorts(hosts)];
}
