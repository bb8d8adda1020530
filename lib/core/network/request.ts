/** What a client asks of a proxy. The client is untrusted, so anything but the plain forms is refused. */
import { authorityOf, type Endpoint, parseAuthority } from "./endpoint.ts";

export type ProxyRequest =
  | { kind: "tunnel"; target: Endpoint }
  /** An `http://` URL. `headers` are ready to send on, and `length` bytes of body follow. */
  | { kind: "plain"; target: Endpoint; method: string; path: string; headers: string[]; length: number }
  | { kind: "bad" };

export const MAX_HEAD_BYTES = 32_768;

const REQUEST_LINE = /^([A-Z]{3,16}) ([!-~]+) HTTP\/1\.[01]$/;
const PLAIN_URL = /^http:\/\/([^/?#]*)([/?][^#]*)?$/i;
const HEADER = /^([\w!#$%&'*+.^`|~-]+):([\t -~\x80-\xff]*)$/;
/** These speak of the connection to the proxy, or could lead a server past the host that was judged. */
const NOT_SENT_ON = /^(host|connection|keep-alive|upgrade|proxy-.*)$/;
const BAD = { kind: "bad" } as const;

/** Reads a request's head, one character a byte, without the blank line that ends it. */
export function parseProxyRequest(head: string): ProxyRequest {
  const [first = "", ...lines] = head.split("\r\n");
  const [, method, resource = ""] = REQUEST_LINE.exec(first) ?? [];
  const fields = lines.map((line) => HEADER.exec(line)).filter((match) => match !== null);
  if (!method || fields.length < lines.length) return BAD;
  if (method === "CONNECT") {
    const { host, port } = parseAuthority(resource) ?? {};
    return host && port ? { kind: "tunnel", target: { host, port } } : BAD;
  }
  const [, written = "", path = ""] = PLAIN_URL.exec(resource) ?? [];
  const authority = parseAuthority(written);
  const valuesOf = (wanted: string): string[] =>
    fields.filter(([, name]) => name!.toLowerCase() === wanted).map(([, , value]) => value!.trim());
  // A body must say plainly where it ends, or a second request could hide in it.
  const length = valuesOf("content-length").join();
  if (!authority || !/^\d{0,15}$/.test(length) || valuesOf("transfer-encoding").length > 0) return BAD;
  const target = { port: 80, ...authority };
  const headers = [
    `Host: ${authorityOf(target).replace(/:80$/, "")}`,
    "Connection: close",
    ...fields.filter(([, name]) => !NOT_SENT_ON.test(name!.toLowerCase())).map(([line]) => line),
  ];
  return { kind: "plain", target, method, path: path.replace(/^\/?/, "/"), headers, length: Number(length) };
}
