/** One command's way out of the sandbox. */
import { join } from "node:path";
import { fatal } from "../../base/stop.ts";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { ifReadable } from "../../base/system/look.ts";
import { run } from "../../base/system/process.ts";
import { shellLine } from "../../base/text/shell.ts";
import { localPorts } from "../../core/network/allowlist.ts";
import { unreadableProxy } from "../../core/network/upstream.ts";
import type { Env } from "../../core/trust/variables.ts";
import type { Temp } from "../../engine/ports/sandbox.ts";
import type { Network, Rule } from "./description.ts";
import { forwardedPorts, type Ports, PRIVATE_PORTS } from "./proxy/protocol.ts";
import { FORWARDER, type Proxy, type ProxyPlan, startProxy, writeForwarder } from "./proxy/start.ts";
import { listeningPorts } from "./seatbelt.ts";

export interface Connection extends AsyncDisposable {
  network: Network;
  /** Where the command finds the proxy and the gateway, on what is its loopback. */
  ports: Ports;
  rules: Rule[];
  /** What the shell has to do before the command starts. */
  prelude?: string;
}

const SOCKETS = "/run/polako-net";
const LISTEN_EVERY = 20;

/** Where a command shares this machine's loopback: on macOS, and if the network is left open. */
export async function connectOnLoopback(plan: ProxyPlan, operator: Env): Promise<Connection> {
  if (plan.hosts || plan.api) checkOwnProxy(operator);
  await using stack = new AsyncDisposableStack();
  const ports = plan.hosts || plan.api ? await stack.use(startProxy(plan, operator)).ports : {};
  let network: Network = { kind: "open" };
  if (plan.hosts) {
    const { stdout } = await run({ argv: ["sh", "-c", "/usr/sbin/netstat -an"], limit: 30_000 });
    const open = [ports.proxy, ports.gateway, ...localPorts(plan.hosts)];
    network = { kind: "loopback", closed: listeningPorts(stdout).filter((port) => !open.includes(port)) };
  }
  const held = stack.move();
  return { network, ports, rules: [], [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/**
 * Gives a command a network of its own, from which a forwarder leads to the proxy's sockets in `scratch`. The proxy starts
 * beside a command that `willCall`, and for any other at its first call.
 */
export function connectByForwarder(
  plan: ProxyPlan & { willCall: boolean },
  operator: Env,
  scratch: string,
  temp: Temp,
): Connection {
  checkOwnProxy(operator);
  const sockets = makePrivateFolder(join(scratch, "net"));
  const bell = `.connect-${crypto.randomUUID()}`;
  const forwarder = writeForwarder(sockets, SOCKETS, join(temp.inside, bell), forwardedPorts(plan));
  let proxy: Proxy | undefined;
  const start = (): void => {
    clearInterval(timer);
    proxy = startProxy({ ...plan, sockets }, operator);
  };
  const timer = setInterval(() => ifReadable(() => Deno.lstatSync(join(temp.outside, bell))) && start(), LISTEN_EVERY);
  if (plan.willCall) start();
  return {
    network: { kind: "loopback", closed: [] },
    ports: PRIVATE_PORTS,
    rules: [{ access: "read", path: SOCKETS, from: sockets }, {
      access: "link",
      path: FORWARDER,
      target: Deno.execPath(),
    }],
    // The forwarder prints a line once it listens, and ends with the sandbox.
    prelude: `(cd /; ${shellLine(forwarder)} </dev/null &) | read -r _ || exit 125`,
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await proxy?.[Symbol.asyncDispose]();
      ifReadable(() => Deno.removeSync(join(temp.outside, bell)));
      // A proxy that could not start is why the command failed.
      await proxy?.ports;
    },
  };
}

/** To go on would take commands past the operator's proxy. The value is not shown, as it may hold a password. */
function checkOwnProxy(operator: Env): void {
  const name = unreadableProxy(operator);
  if (!name) return;
  throw fatal(
    `${name} cannot be read as a proxy.\n` +
      "Write it as http://USER:PASSWORD@HOST:PORT, where the login is optional and the scheme may be https or socks5, or unset it.",
  );
}
