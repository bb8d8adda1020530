/** The proxy proper: it lets a request through if its host is on the list, and sees nothing of TLS. */
import { type AllowedHost, entryFor } from "../../../core/network/allowlist.ts";
import { authorityOf, type Endpoint } from "../../../core/network/endpoint.ts";
import { parseProxyRequest, type ProxyRequest } from "../../../core/network/request.ts";
import { type Upstream, upstreamFor } from "../../../core/network/upstream.ts";
import { refusedHosts } from "../../../core/wording/network.ts";
import { dialDirectly, dialUpstream, loginHeaders, type Resolver, resolvesWell, tunnelThrough } from "./dial.ts";
import { splice } from "./splice.ts";
import { close, copy, readHead, send } from "./wire.ts";

export interface ProxyRules {
  hosts: readonly AllowedHost[];
  /** The operator's proxy variables. */
  upstream: Record<string, string>;
  resolve: Resolver;
  onRefused(target: Endpoint): void;
}

type Plain = Extract<ProxyRequest, { kind: "plain" }>;

/** The proxy lies outside a command's limits, so it has one of its own. */
const MAX_CONNECTIONS = 1_024;

/** Hands each connection to `handle` until the listener is closed, and closes the connection after it. */
export async function acceptAll(listener: Deno.Listener, handle: (client: Deno.Conn) => Promise<void>): Promise<void> {
  let open = 0;
  for await (const client of listener) {
    const handled = ++open > MAX_CONNECTIONS ? Promise.resolve() : handle(client);
    handled.catch(() => {}).finally(() => {
      open--;
      close(client);
    });
  }
}

export async function serveProxy(
  client: Deno.Conn,
  { hosts, upstream, resolve, onRefused }: ProxyRules,
): Promise<void> {
  const { head = "", rest = "" } = await readHead(client) ?? {};
  const request = parseProxyRequest(head);
  if (request.kind === "bad") {
    return await answer(client, "400 Bad Request", "This proxy takes CONNECT, and http:// URLs with a Content-Length.");
  }
  const { target } = request;
  const refuse = (): Promise<void> => {
    onRefused(target);
    return answer(client, "403 Forbidden", refusedHosts([target]));
  };
  const entry = entryFor(hosts, target);
  const via = upstreamFor(upstream, target, request.kind === "plain");
  // A name that is not on the list is never looked up, because a query can carry data too.
  if (!entry || !await resolvesWell(entry, target.host, resolve, via)) return await refuse();

  // An HTTP proxy takes an http:// request as it is, and many refuse a tunnel to port 80.
  const relay = request.kind === "plain" && via?.protocol !== "socks5" ? via : undefined;
  let server: Deno.Conn | undefined;
  let greeting = "";
  try {
    server = via ? await dialUpstream(via) : await dialDirectly(entry, target);
    if (!server) return await refuse();
    if (via && !relay) greeting = await tunnelThrough(server, via, target);
  } catch (error) {
    close(server);
    return await answer(client, "502 Bad Gateway", `Cannot reach ${authorityOf(target)}: ${(error as Error).message}`);
  }
  try {
    if (request.kind === "plain") return await passOn(client, server, request, rest, relay);
    await send(client, `HTTP/1.1 200 Connection established\r\n\r\n${greeting}`);
    await send(server, rest);
    await splice(client, server);
  } finally {
    close(server);
  }
}

/** Sends one request and no byte more: the operator's proxy would obey a second one, which nothing has judged. */
async function passOn(
  client: Deno.Conn,
  server: Deno.Conn,
  request: Plain,
  rest: string,
  relay?: Upstream,
): Promise<void> {
  const { method, target, path, headers, length } = request;
  const resource = relay ? `http://${authorityOf(target)}${path}` : path;
  const lines = [`${method} ${resource} HTTP/1.1`, ...headers, ...relay ? loginHeaders(relay) : []];
  await send(server, `${lines.join("\r\n")}\r\n\r\n${rest.slice(0, length)}`);
  copy(client, server, length - rest.length).catch(() => {});
  await copy(server, client);
}

function answer(client: Deno.Conn, status: string, text: string): Promise<void> {
  const body = `polako: ${text}\n`;
  return send(client, `HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
}
