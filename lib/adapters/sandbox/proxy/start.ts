/** The supervisor's side of a command's proxy and forwarder. */
import { join } from "node:path";
import { fatal } from "../../../base/stop.ts";
import { regardless } from "../../../base/system/interrupt.ts";
import { lineSplitter } from "../../../base/system/lines.ts";
import { stream } from "../../../base/system/process.ts";
import { byShell } from "../../../base/text/shell.ts";
import { tailKeeper } from "../../../base/text/tail.ts";
import { HELPER } from "../../../config/helper.ts";
import { localPorts } from "../../../core/network/allowlist.ts";
import { authorityOf, bracketed, type Endpoint, endpointOf } from "../../../core/network/endpoint.ts";
import { PROXY_VARIABLES, upstreamsOf, withProxiesAsUrls } from "../../../core/network/upstream.ts";
import { type Env, named } from "../../../core/trust/variables.ts";
import type { ModelApi } from "../../../engine/ports/sandbox.ts";
import { forwarderScript } from "./forwarder.ts";
import { type Answer, forwardedPorts, type Ports, type ProxyConfig, type ProxyEvent } from "./protocol.ts";

export interface ProxyPlan extends Pick<ProxyConfig, "hosts" | "sockets"> {
  api?: ModelApi;
  onRefused(target: Endpoint): void;
}

export interface Proxy extends AsyncDisposable {
  /** Rejects if it could not start. */
  ports: Promise<Ports>;
}

const DENO_RUN = ["run", "--quiet", "--no-prompt", "--no-config", "--no-lock"];
/** A link to the runtime, inside. Under a name of its own, the forwarder survives an agent that ends every `deno`. */
export const FORWARDER = "/run/polako-forwarder";

const MAX_LINE_BYTES = 100_000;

export function startProxy({ hosts, sockets, api, onRefused }: ProxyPlan, operator: Env): Proxy {
  // As JSON, the API loses its functions.
  const config: ProxyConfig = { hosts, sockets, api, upstream: named(operator, PROXY_VARIABLES) };
  const { readable, writable } = new TransformStream<Uint8Array>();
  const input = writable.getWriter();
  const tell = (line: ProxyConfig | Answer): void =>
    void input.write(new TextEncoder().encode(`${JSON.stringify(line)}\n`)).catch(() => {});
  const listening = Promise.withResolvers<Ports>();
  const hear = (event: ProxyEvent): void => {
    if (event.kind === "listening") listening.resolve(event.ports);
    if (event.kind === "refused") onRefused(event.target);
    if (event.kind === "used") api!.onUsage(event.usage);
    if (event.kind !== "request") return;
    api!.admit(event.key).catch(() => undefined).then((headers) => tell({ id: event.id, headers }));
  };
  const complaints = tailKeeper(1_000);
  const command = { argv: byShell(proxyArgv(config)), env: proxyEnv(config, operator), clearEnv: true, cwd: "/" };
  const ended = stream(
    { ...command, stdin: readable, limit: Infinity, signal: regardless },
    lineSplitter((line) => hear(JSON.parse(line)), MAX_LINE_BYTES),
    complaints.add,
  ).then(
    () =>
      listening.reject(fatal(`The sandbox's proxy does not start: ${complaints.text().trim()}\nPlease report this.`)),
    listening.reject,
  );
  listening.promise.catch(() => {});
  tell(config);
  return {
    ports: listening.promise,
    async [Symbol.asyncDispose]() {
      input.close().catch(() => {});
      await ended;
    },
  };
}

/** Writes the forwarder into the folder of the sockets. Returns its command line for where that folder shows inside. */
export function writeForwarder(sockets: string, inside: string, bell: string, ports: readonly number[]): string[] {
  const start = ["env", "-i", "DENO_NO_UPDATE_CHECK=1", `DENO_DIR=${FORWARDER}-cache`, FORWARDER];
  const args = [inside, bell, ...ports.map(String)];
  if (Deno.build.standalone) return [...start, HELPER, "forwarder", ...args];
  Deno.writeTextFileSync(join(sockets, "forward.js"), forwarderScript());
  // It is inside the sandbox, and so needs no narrower permissions than the command has.
  return [...start, ...DENO_RUN, "--no-code-cache", "--allow-all", join(inside, "forward.js"), ...args];
}

function proxyArgv(config: ProxyConfig): string[] {
  if (Deno.build.standalone) return [Deno.execPath(), HELPER, "proxy"];
  // In a bundle, this module is the main one.
  const isBundle = Deno.mainModule === import.meta.url;
  const entry = isBundle ? ["--ext=js", Deno.mainModule, HELPER, "proxy"] : [new URL("main.ts", import.meta.url).href];
  return [Deno.execPath(), ...DENO_RUN, ...proxyPermissions(config), ...entry];
}

/** Its own sockets and the hosts on its list, which Deno thus checks a second time. A lookup takes a host without a port. */
export function proxyPermissions(config: ProxyConfig): string[] {
  const { hosts = [], api, sockets, upstream } = config;
  const paths = sockets ? forwardedPorts(config).map((port) => `${sockets}/${port}`) : [];
  const endpoints = [api && endpointOf(api.url), ...Object.values(upstreamsOf(upstream))].filter((it) =>
    it !== undefined
  );
  const net = new Set([
    ...sockets ? paths.map((path) => `unix:${path}`) : ["127.0.0.1:0"],
    ...endpoints.map(authorityOf),
    ...localPorts(hosts).flatMap((port) => [`127.0.0.1:${port}`, `[::1]:${port}`]),
    ...hosts.filter((entry) => localPorts([entry]).length === 0).map(({ host }) => bracketed(host)),
  ]);
  return [`--allow-net=${[...net].join()}`, ...sockets ? [`--allow-read=${paths}`, `--allow-write=${paths}`] : []];
}

/** Deno itself reads these: where its cache lies, and the proxy and certificates for the gateway's requests. */
function proxyEnv({ upstream }: ProxyConfig, operator: Env): Env {
  const certificate = operator.DENO_CERT || operator.NODE_EXTRA_CA_CERTS;
  return {
    ...named(operator, ["HOME", "XDG_CACHE_HOME", "DENO_DIR", "JSR_URL", "SSL_CERT_FILE", "SSL_CERT_DIR"]),
    ...withProxiesAsUrls(upstream),
    ...certificate && { DENO_CERT: certificate },
    DENO_TLS_CA_STORE: "mozilla,system",
    DENO_NO_UPDATE_CHECK: "1",
  };
}
