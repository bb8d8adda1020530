/** A host and port. The host is canonical: lower case, no final dot, an address in its usual spelling without brackets. */
export interface Endpoint {
  host: string;
  port: number;
}

const AUTHORITY = /^(\[[\da-f:.]{2,45}\]|[^\s\p{C}/\\?#@:[\]%*]{1,254})(?::(\d{1,5}))?$/iu;
const CANONICAL_NAME = /^[a-z\d_-]+(\.[a-z\d_-]+)*$/;
const DEFAULT_PORTS: Record<string, number> = { "http:": 80, "https:": 443, "socks5:": 1080, "socks5h:": 1080 };

/** Reads `host` or `host:port`. Every spelling of an address, such as `0x7f.1`, comes out as the one that is judged. */
export function parseAuthority(text: string): { host: string; port?: number } | undefined {
  const [, written, digits] = AUTHORITY.exec(text) ?? [];
  if (!written || !URL.canParse(`http://${written}`)) return undefined;
  const { hostname } = new URL(`http://${written}`);
  const host = hostname.replace(/^\[|\]$|\.$/g, "");
  if (!hostname.startsWith("[") && (!CANONICAL_NAME.test(host) || host.length > 253)) return undefined;
  if (digits === undefined) return { host };
  const port = Number(digits);
  return port >= 1 && port <= 65_535 ? { host, port } : undefined;
}

export function endpointOf(url: string): Endpoint | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, host } = new URL(url);
  const [usual, authority] = [DEFAULT_PORTS[protocol], parseAuthority(host)];
  return usual && authority ? { port: usual, ...authority } : undefined;
}

export function bracketed(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

export function authorityOf({ host, port }: Endpoint): string {
  return `${bracketed(host)}:${port}`;
}

/** The names under which a command inside looks for a port of this machine. */
export function isLocalhost(host: string): boolean {
  return ["localhost", "127.0.0.1", "::1"].includes(host);
}
