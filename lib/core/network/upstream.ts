/** The operator's own proxy, by the variables that curl reads. */
import { type Endpoint, endpointOf, isLocalhost, parseAuthority } from "./endpoint.ts";
import { isInRange } from "./scope.ts";

export interface Upstream extends Endpoint {
  protocol: "http" | "https" | "socks5";
  login?: { user: string; password: string };
}

type Env = Readonly<Record<string, string>>;

const PROXIES = ["https_proxy", "http_proxy", "all_proxy"];
export const PROXY_VARIABLES = [...PROXIES, "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);

export function upstreamsOf(env: Env): { http?: Upstream; https?: Upstream } {
  const named = (name: string): Upstream | undefined => parseUpstream(valueOf(env, variableFor(env, name)));
  return { http: named("http_proxy"), https: named("https_proxy") };
}

/** The variable, if any, that should name the proxy and cannot be read. */
export function unreadableProxy(env: Env): string | undefined {
  const name = ["https_proxy", "http_proxy"].map((name) => variableFor(env, name))
    .find((name) => valueOf(env, name) && !parseUpstream(valueOf(env, name)));
  return name && (env[name] ? name : name.toUpperCase());
}

/** The same variables, for a client that reads them strictly as URLs. */
export function withProxiesAsUrls(env: Env): Env {
  const isProxy = (name: string): boolean => PROXIES.includes(name.toLowerCase()) && env[name]!.trim() !== "";
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, isProxy(name) ? asUrl(value) : value]));
}

/** The proxy that leads to a target, or none if it is reached directly. Some clients tunnel `http://` URLs too. */
export function upstreamFor(env: Env, target: Endpoint, isPlain: boolean): Upstream | undefined {
  const exempt = valueOf(env, "no_proxy").toLowerCase().split(/[\s,]+/).some((entry) => exempts(entry, target));
  return exempt || isLocalhost(target.host)
    ? undefined
    : upstreamsOf(env)[isPlain || target.port === 80 ? "http" : "https"];
}

function variableFor(env: Env, name: string): string {
  return valueOf(env, name) ? name : "all_proxy";
}

function valueOf(env: Env, name: string): string {
  return (env[name] || env[name.toUpperCase()] || "").trim();
}

function exempts(entry: string, target: Endpoint): boolean {
  if (entry === "*" || isInRange(target.host, entry)) return true;
  const { host, port = target.port } = parseAuthority(entry.replace(/^\*?\./, "")) ?? {};
  return host !== undefined && port === target.port && `.${target.host}`.endsWith(`.${host}`);
}

/** All before the last `@` is the login. Unescaped, the `\` of `CORP\me` or a `#` would end a URL's host there. */
function asUrl(text: string): string {
  const [, scheme = "http://", login = "", rest] = /^(\w+:\/\/)?(.*@)?(.*)$/s.exec(text.trim())!;
  return scheme + login.replace(/[^%:@]+|@(?!$)/g, encodeURIComponent) + rest;
}

function parseUpstream(text: string): Upstream | undefined {
  const url = asUrl(text);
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
