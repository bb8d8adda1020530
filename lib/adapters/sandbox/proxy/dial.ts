/** Connections from the proxy to the outside. */
import { type AllowedHost, mayReach } from "../../../core/network/allowlist.ts";
import { authorityOf, type Endpoint, isLocalhost } from "../../../core/network/endpoint.ts";
import { isAddress } from "../../../core/network/scope.ts";
import type { Upstream } from "../../../core/network/upstream.ts";
import { close, readHead, send } from "./wire.ts";

/** The addresses of a name, or none if it has none. */
export type Resolver = (name: string) => Promise<string[]>;

/** Behind a proxy there may be no name server at all, and that proxy then resolves the name. */
const LOOKUP_LIMIT = 3_000;

/** A package manager opens many connections at once. A name server may drop one query of such a burst, which costs seconds. */
const underWay = new Map<string, Promise<string[]>>();

/** As every other program on this machine resolves a name, with its hosts file and VPN. */
export async function systemResolver(name: string): Promise<string[]> {
  const { lookup } = await import("node:dns/promises");
  const found = underWay.get(name) ?? lookup(name, { all: true })
    .then((all) => all.map(({ address }) => address), () => [])
    .finally(() => underWay.delete(name));
  underWay.set(name, found);
  return await found;
}

/** Whether every address of the host is one that its entry allows. */
export async function resolvesWell(
  entry: AllowedHost,
  host: string,
  resolve: Resolver,
  via?: Upstream,
): Promise<boolean> {
  if (isAddress(host)) return mayReach(entry, host);
  if (via && entry.named) return true;
  const late = via ? [new Promise<string[]>((settle) => Deno.unrefTimer(setTimeout(settle, LOOKUP_LIMIT, [])))] : [];
  return (await Promise.race([resolve(host), ...late])).every((address) => mayReach(entry, address));
}

/** Undefined if the name has come to mean a forbidden address since it was judged. Not a byte is sent there. */
export async function dialDirectly(entry: AllowedHost, { host, port }: Endpoint): Promise<Deno.Conn | undefined> {
  if (isLocalhost(host)) return await dialLocally(port);
  const connection = await Deno.connect({ hostname: host, port });
  return mayReach(entry, connection.remoteAddr.hostname) ? connection : void close(connection);
}

/** A server on `localhost` may listen on either address. */
export function dialLocally(port: number): Promise<Deno.Conn> {
  return Deno.connect({ hostname: "127.0.0.1", port }).catch(() => Deno.connect({ hostname: "::1", port }));
}

export function dialUpstream({ protocol, host: hostname, port }: Upstream): Promise<Deno.Conn> {
  return protocol === "https" ? Deno.connectTls({ hostname, port }) : Deno.connect({ hostname, port });
}

export function loginHeaders({ login }: Upstream): string[] {
  return login ? [`Proxy-Authorization: Basic ${btoa(`${login.user}:${login.password}`)}`] : [];
}

/** Has the operator's proxy open a tunnel on a connection to it. Returns what the target has said already. */
export async function tunnelThrough(connection: Deno.Conn, via: Upstream, target: Endpoint): Promise<string> {
  if (via.protocol === "socks5") return await askSocks(connection, via, target).then(() => "");
  const authority = authorityOf(target);
  await send(
    connection,
    [`CONNECT ${authority} HTTP/1.1`, `Host: ${authority}`, ...loginHeaders(via), "\r\n"].join("\r\n"),
  );
  const { head = "", rest = "" } = await readHead(connection) ?? {};
  if (!/^HTTP\/1\.\d 2/.test(head)) throw new Error(`your own proxy answered ${head.split("\r\n")[0] || "nothing"}`);
  return rest;
}

/** RFC 1928, with the login of RFC 1929. */
async function askSocks(connection: Deno.Conn, { login }: Upstream, { host, port }: Endpoint): Promise<void> {
  const bytes = String.fromCharCode;
  const counted = (text: string): string => bytes(text.length) + text;
  const take = async (count: number): Promise<Uint8Array> => {
    const buffer = new Uint8Array(count);
    for (let size = 0; size < count;) size += await connection.read(buffer.subarray(size)) ?? refuse();
    return buffer;
  };
  await send(connection, bytes(5) + counted(login ? bytes(0, 2) : bytes(0)));
  const [, method] = await take(2);
  if (login && method === 2) {
    await send(connection, bytes(1) + counted(login.user) + counted(login.password));
    if ((await take(2))[1] !== 0) refuse();
  } else if (method !== 0) refuse();
  await send(connection, bytes(5, 1, 0, 3) + counted(host) + bytes(port >> 8, port & 255));
  const [, status, , addressKind] = await take(4);
  if (status !== 0) refuse();
  await take(2 + (addressKind === 1 ? 4 : addressKind === 4 ? 16 : (await take(1))[0]!));
}

function refuse(): never {
  throw new Error("your own SOCKS proxy refused");
}
