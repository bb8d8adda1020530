// Logs and archives lie on other hosts, behind addresses that work once and take no token.
import type { Hub } from "./state.ts";

export function redirectTo(hub: Hub, host: string, download: Response): Response {
  const location = `https://${host}/${crypto.randomUUID()}`;
  hub.downloads.set(location, download);
  return new Response(null, { status: 302, headers: { location, "content-type": "text/html;charset=utf-8" } });
}

/** Undefined for a request that follows no redirect. */
export function download(hub: Hub, { headers, url }: Request): Response | undefined {
  const address = `https://${headers.get("host")}${new URL(url).pathname}`, found = hub.downloads.get(address);
  hub.downloads.delete(address);
  return found && headers.has("authorization") ? new Response("The signature is wrong.", { status: 403 }) : found;
}
