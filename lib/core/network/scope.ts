import { bracketed, parseAuthority } from "./endpoint.ts";

/** `private` takes in loopback. `link_local` is where clouds keep the service that hands out a machine's credentials. */
export type Scope = "public" | "private" | "link_local";

/** The first match decides. 198.18.0.0/15 counts as public: VPN clients give such an address to every name. */
// deno-fmt-ignore
const IPV4: readonly (readonly [string, number, Scope])[] = [
  ["169.254.0.0", 16, "link_local"], ["168.63.129.16", 32, "link_local"], ["100.100.100.200", 32, "link_local"],
  ["0.0.0.0", 8, "private"], ["10.0.0.0", 8, "private"], ["100.64.0.0", 10, "private"], ["127.0.0.0", 8, "private"],
  ["172.16.0.0", 12, "private"], ["192.0.0.0", 24, "private"], ["192.168.0.0", 16, "private"], ["224.0.0.0", 3, "private"],
];
const IPV6: readonly (readonly [string, number, Scope])[] = [
  ["fe80::", 10, "link_local"],
  ["fd00:ec2::", 32, "link_local"],
  // Teredo tunnels to an IPv4 address that it disguises.
  ["2001::", 32, "private"],
  ["2000::", 3, "public"],
];
/** The IPv6 ranges that stand for an IPv4 address, which follows the prefix: mapped, NAT64 and 6to4. */
const EMBEDDING = [["::ffff:0:0", 96], ["64:ff9b::", 96], ["2002::", 16]] as const;

export function isAddress(host: string): boolean {
  return host.includes(":") || /^[\d.]+$/.test(host);
}

/** Where an IP address leads. Whatever is not plainly an address counts as the worst. */
export function scopeOf(written: string): Scope {
  const address = parseAuthority(bracketed(written))?.host;
  if (!address || !isAddress(address)) return "link_local";
  const bits = bitsOf(address);
  if (bits.length === 32) return rangeOf(bits, IPV4) ?? "public";
  const [, length] = EMBEDDING.find(([start, length]) => isIn(bits, start, length)) ?? [];
  return length ? rangeOf(bits.slice(length, length + 32), IPV4) ?? "public" : rangeOf(bits, IPV6) ?? "private";
}

/** Whether a host is an address in a range such as `10.0.0.0/8`, or is the one address that is written. */
export function isInRange(host: string, range: string): boolean {
  const [, written = "", length = "128"] = /^\[?([^/\]]*)\]?(?:\/(\d+))?$/.exec(range) ?? [];
  const start = parseAuthority(bracketed(written))?.host;
  if (!start || !isAddress(start) || !isAddress(host) || start.includes(":") !== host.includes(":")) return false;
  return isIn(bitsOf(host), start, Number(length));
}

function rangeOf(bits: string, ranges: typeof IPV4): Scope | undefined {
  return ranges.find(([start, length]) => isIn(bits, start, length))?.[2];
}

function isIn(bits: string, start: string, length: number): boolean {
  return bits.startsWith(bitsOf(start).slice(0, length));
}

/** A canonical address as 32 or 128 noughts and ones. */
function bitsOf(address: string): string {
  const join = (parts: string[], radix: number, width: number): string =>
    parts.filter(Boolean).map((part) => parseInt(part, radix).toString(2).padStart(width, "0")).join("");
  if (!address.includes(":")) return join(address.split("."), 10, 8);
  const [head = "", tail = ""] = address.split("::").map((half) => join(half.split(":"), 16, 16));
  return head + tail.padStart(128 - head.length, "0");
}
