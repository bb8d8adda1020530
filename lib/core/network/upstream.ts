/** The operator's own proxy, by the variables that curl reads. */
import { type Endpoint, endpointOf, isLocalhost, parseAuthority } from "./endpoint.ts";

export interface Upstream extends Endpoint {
  protocol: "http" | "https" | "socks5";
  login?: { user: string; password: string };
}

type Env = Readonly<Record<string, string>>;

export const PROXY_VARIABLES = ["https_proxy", "http_proxy", "all_proxy", "no_proxy"]
  .flatMap((name) => [name, name.toUpperCase()]);

export function upstreamsOf(env: Env): { http?: Upstream; https?: Upstream } {
  const named = (name: string): Upstream | undefined => parseUpstream(valueOf(env, name) || valueOf(env, "all_proxy"));
  return { http: named("http_proxy"), https: named("https_proxy") };
}

/** The proxy that leads to a target, or none if it is reached directly. Some clients tunnel `http://` URLs too. */
export function upstreamFor(env: Env, target: Endpoint, isPlain: boolean): Upstream | undefined {
  const exempt = valueOf(env, "no_proxy").toLowerCase().split(/[\s,]+/).some((entry) => exempts(entry, target));
  return exempt || isLocalhost(target.host)
    ? undefined
    : upstreamsOf(env)[isPlain || target.port === 80 ? "http" : "https"];
}

function valueOf(env: Env, name: string): string {
  return (env[name] || env[name.toUpperCase()] || "").trim();
}

function exempts(entry: string, target: Endpoint): boolean {
  const { host, port = target.port } = parseAuthority(entry.replace(/^\*?\./, "")) ?? {};
  return entry === "*" || (host !== undefined && port === target.port && `.${target.host}`.endsWith(`.${host}`));
}

function parseUpstream(text: string): Upstream | undefined {
  const url = text.includes("://") ? text : `http://${text}`;
  const endpoint = endpointOf(url);
  if (!endpoint) return undefined;
  const { protocol, username, password } = new URL(url);
  return {
    ...endpoint,
    protocol: protocol.replace(/h?:$/, "") as Upstream["protocol"],
    ...(username && { login: { user: unescaped(username), password: unescaped(password) } }),
  };
}

/** One character a byte, as Basic and SOCKS send them. */
function unescaped(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}
