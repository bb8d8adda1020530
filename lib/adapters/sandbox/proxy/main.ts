/** The process that is one command's way out of the sandbox. It ends with its standard input. */
import { lineSplitter } from "../../../base/system/lines.ts";
import { dialLocally, systemResolver } from "./dial.ts";
import { serveGateway } from "./gateway.ts";
import { type Answer, type Ports, PRIVATE_PORTS, type ProxyConfig, type ProxyEvent, servicePorts } from "./protocol.ts";
import { acceptAll, serveProxy } from "./serve.ts";
import { splice } from "./splice.ts";

const MAX_LINE_BYTES = 4_000_000;
const LOOPBACK = { hostname: "127.0.0.1", port: 0 };

export async function runProxy(): Promise<never> {
  let hear = (config: unknown): void => void (hear = listen(config as ProxyConfig) as typeof hear);
  const lines = lineSplitter((line) => hear(JSON.parse(line)), MAX_LINE_BYTES);
  const buffer = new Uint8Array(16_384);
  for (let size = await Deno.stdin.read(buffer); size; size = await Deno.stdin.read(buffer)) {
    lines(buffer.subarray(0, size));
  }
  // Its listeners and open connections would keep it alive.
  Deno.exit();
}

/** Returns what takes the supervisor's answers. */
function listen({ hosts, api, upstream, sockets }: ProxyConfig): (answer: Answer) => void {
  const socketOf = (port: number) => ({ transport: "unix", path: `${sockets}/${port}` } as const);
  const ports: Ports = {};
  const waiting = new Map<number, (headers: Answer["headers"]) => void>();
  let requests = 0;
  if (hosts) {
    const listener = sockets ? Deno.listen(socketOf(PRIVATE_PORTS.proxy)) : Deno.listen(LOOPBACK);
    ports.proxy = (listener.addr as Deno.NetAddr).port;
    acceptAll(listener, (client) =>
      serveProxy(client, {
        hosts,
        upstream,
        resolve: systemResolver,
        onRefused: (target) => tell({ kind: "refused", target }),
      }));
    for (const port of sockets ? servicePorts(hosts) : []) {
      acceptAll(Deno.listen(socketOf(port)), async (client) => splice(client, await dialLocally(port)));
    }
  }
  if (api) {
    const admit = (key: string): Promise<Answer["headers"]> =>
      new Promise((resolve) => {
        waiting.set(++requests, resolve);
        tell({ kind: "request", id: requests, key });
      });
    const address = sockets ? { path: socketOf(PRIVATE_PORTS.gateway).path } : LOOPBACK;
    Deno.serve(
      { ...address as typeof LOOPBACK, onListen: ({ port }) => ports.gateway = port },
      (request) => serveGateway(request, { ...api, admit, onUsage: (usage) => tell({ kind: "used", usage }) }),
    );
  }
  // From here on it needs the network alone. A compiled binary starts with all of polako's permissions.
  for (const name of ["read", "write", "run"] as const) Deno.permissions.revokeSync({ name });
  tell({ kind: "listening", ports });
  return ({ id, headers }) => {
    waiting.get(id)?.(headers);
    waiting.delete(id);
  };
}

function tell(event: ProxyEvent): void {
  const bytes = new TextEncoder().encode(`${JSON.stringify(event)}\n`);
  for (let sent = 0; sent < bytes.length;) sent += Deno.stdout.writeSync(bytes.subarray(sent));
}

if (import.meta.main) await runProxy();
