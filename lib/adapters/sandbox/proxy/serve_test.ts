// Every connection here is to a listener of the test's own. Names go to a made-up resolver, and are never dialled.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseAllowedHost } from "../../../core/network/allowlist.ts";
import { authorityOf } from "../../../core/network/endpoint.ts";
import { serveGateway } from "./gateway.ts";
import { acceptAll, serveProxy } from "./serve.ts";
import { proxyPermissions } from "./start.ts";
import { readHead, send } from "./wire.ts";

function listen(handle) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const done = acceptAll(listener, handle);
  return { port: listener.addr.port, [Symbol.asyncDispose]: () => (listener.close(), done) };
}

async function readAll(connection) {
  let text = "";
  const buffer = new Uint8Array(4_096);
  for (let size; (size = await connection.read(buffer).catch(() => null)) !== null;) {
    text += String.fromCharCode(...buffer.subarray(0, size));
  }
  return text;
}

function openProxy(entries, { upstream = {}, addresses = {} } = {}) {
  const [refused, asked] = [[], []];
  const resolve = (name) => (asked.push(name), Promise.resolve(addresses[name] ?? []));
  const rules = {
    hosts: entries.map(parseAllowedHost),
    upstream,
    resolve,
    onRefused: (it) => refused.push(authorityOf(it)),
  };
  const server = listen((client) => serveProxy(client, rules));
  async function ask(...pieces) {
    using client = await Deno.connect({ hostname: "127.0.0.1", port: server.port });
    for (const piece of pieces) await send(client, piece).catch(() => {});
    await client.closeWrite().catch(() => {});
    return await readAll(client);
  }
  return { ...server, refused, asked, ask };
}

const connect = (authority) => `CONNECT ${authority} HTTP/1.1\r\n\r\n`;

Deno.test("the proxy tunnels to a listed port, also after one side has finished, and refuses the port beside it", async () => {
  const heard = [];
  const answer = async (client) =>
    void await send(client, `got ${heard[heard.push(await readAll(client)) - 1].length}`);
  await using listed = listen(answer);
  await using other = listen(answer);
  await using proxy = openProxy([`localhost:${listed.port}`]);
  assert.match(
    await proxy.ask(`${connect(`127.1:${listed.port}`)}early`, "x".repeat(1e6)),
    /^HTTP\/1.1 200 .*\r\n\r\ngot 1000005$/,
  );
  assert.match(await proxy.ask(connect(`localhost:${other.port}`)), /^HTTP\/1.1 403 [^]*"sandbox.ports": \[\d+\]/);
  assert.deepEqual([heard.length, proxy.refused], [1, [`localhost:${other.port}`]]);
});

Deno.test("the operator's proxy gets its login, only what was judged, and no request that hides behind another", async () => {
  const heads = [];
  await using own = listen(async (client) => {
    const { head, rest } = await readHead(client);
    heads.push(`${head}|${rest}`);
    await send(client, head.includes("denied") ? "HTTP/1.1 407 No\r\n\r\n" : "HTTP/1.1 200 OK\r\n\r\nhello");
  });
  const upstream = { ALL_PROXY: `me:p%40ss@127.0.0.1:${own.port}` };
  const addresses = { "pub.any.test": ["203.0.113.7"], "lan.any.test": ["203.0.113.7", "10.0.0.1"] };
  await using proxy = openProxy(["named.test", "*.any.test"], { upstream, addresses });
  assert.match(await proxy.ask(connect("pub.any.test:443")), /200 Connection established\r\n\r\nhello$/);
  assert.match(await proxy.ask(connect("denied.any.test:443")), /502 [^]*your own proxy answered HTTP\/1.1 407/);
  const smuggled = `POST http://named.test/a HTTP/1.1\r\nContent-Length: 2\r\n\r\nok${connect("evil.test:443")}`;
  assert.match(await proxy.ask(smuggled), /200 OK\r\n\r\nhello$/);
  for (const host of ["lan.any.test", "secret.evil.test"]) {
    assert.match(await proxy.ask(connect(`${host}:443`)), /^HTTP\/1.1 403/);
  }
  assert.deepEqual(proxy.asked, ["pub.any.test", "denied.any.test", "lan.any.test"]);
  assert.deepEqual(heads.map((head) => head.replace(/\r\n[^]*Basic /, " ")), [
    `CONNECT pub.any.test:443 HTTP/1.1 ${btoa("me:p@ss")}|`,
    `CONNECT denied.any.test:443 HTTP/1.1 ${btoa("me:p@ss")}|`,
    `POST http://named.test:80/a HTTP/1.1 ${btoa("me:p@ss")}|ok`,
  ]);
});

Deno.test("the operator's proxy may speak SOCKS", async () => {
  const heard = [];
  await using own = listen(async (client) => {
    for (const answer of ["\x05\x02", "\x01\0", "\x05\0\0\x01\0\0\0\0\0\0hello"]) {
      const buffer = new Uint8Array(100);
      heard.push(String.fromCharCode(...buffer.subarray(0, await client.read(buffer))));
      await send(client, answer);
    }
  });
  await using proxy = openProxy(["a.test"], { upstream: { https_proxy: `socks5h://me:pw@127.0.0.1:${own.port}` } });
  assert.match(await proxy.ask(connect("a.test:443")), /established\r\n\r\nhello$/);
  assert.deepEqual(heard, ["\x05\x02\0\x02", "\x01\x02me\x02pw", "\x05\x01\0\x03\x06a.test\x01\xbb"]);
});

Deno.test("fuzzed on the wire, a proxy with an empty list answers 400 or 403, and looks nothing up", async () => {
  await using proxy = openProxy([]);
  const word = fc.constantFrom(
    "CONNECT ",
    "GET ",
    "http://",
    "a.test",
    ":443",
    " HTTP/1.1",
    "\r",
    "\n",
    "\r\n",
    "\r\n\r\n",
    "\0",
    "\xff",
  );
  const pieces = fc.tuple(
    fc.constantFrom("", "CONNECT a.test:443 HTTP/1.1", "GET http://a.test HTTP/1.1\r"),
    fc.array(word),
  );
  const check = async ([first, rest]) => assert.match(await proxy.ask(first, ...rest), /^(HTTP\/1.1 40[03] |$)/);
  await fc.assert(fc.asyncProperty(pieces, check), { numRuns: 200 });
  await check(["x".repeat(100_000), []]);
  assert.match(await proxy.ask("CONNECT a.test:443 HTTP/1.1\r", "\n\r", "\n"), /^HTTP\/1.1 403/);
  assert.deepEqual(proxy.asked, []);
});

Deno.test("the gateway passes its routes alone, under the real key alone, and follows no redirect", async () => {
  const [heard, used] = [[], []];
  await using model = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, search } = new URL(request.url);
    const { headers } = request;
    heard.push([
      pathname + search,
      headers.get("authorization"),
      headers.get("x-api-key"),
      headers.get("beta"),
      await request.text(),
    ]);
    return search
      ? new Response('{\n"usage": {"in": 5}}')
      : new Response(null, { status: 307, headers: { location: "/moved" } });
  });
  const rules = {
    url: `http://127.0.0.1:${model.addr.port}/base/`,
    routes: ["POST /v1/responses"],
    keyHeader: "authorization",
    remoteTools: ["url"],
    metering: { model: [], in: ["usage.in"], out: [], cache_read: [], cache_write: [] },
    admit: (key) => Promise.resolve(key === "Bearer dummy" ? { authorization: "Bearer real" } : undefined),
    onUsage: (usage) => used.push(usage.in),
  };
  const status = async (path, authorization = "Bearer dummy", body = "{}") => {
    const headers = { authorization, "x-api-key": "someone else's", beta: "on" };
    const reply = await serveGateway(
      new Request(`http://gateway${path}`, { method: "POST", headers, body }),
      rules,
    );
    await reply.text();
    return reply.status;
  };
  for (const body of ['{"type": "url"}', "no JSON"]) assert.equal(await status("/v1/responses", undefined, body), 400);
  const refused = ["/v1/files", "/v1/responses/../files", "/v1/responses/%2e%2e/files", "//elsewhere/v1/responses"];
  for (const path of refused) assert.equal(await status(path), 404, path);
  assert.deepEqual([
    await status("/v1/responses", "Bearer other"),
    await status("/v1/responses?a"),
    await status("/v1/responses"),
  ], [401, 200, 307]);
  assert.deepEqual(heard, ["?a", ""].map((query) => [`/base/v1/responses${query}`, "Bearer real", null, "on", "{}"]));
  assert.deepEqual(used, [5]);
});

Deno.test("the proxy's process may open its own sockets and the listed hosts, and nothing else", () => {
  const hosts = ["a.test", "*.b.test", "localhost:5432"].map(parseAllowedHost);
  assert.deepEqual(proxyPermissions({ hosts, sockets: "/s", upstream: { https_proxy: "http://own.test:3128" } }), [
    "--allow-net=unix:/s/61128,unix:/s/5432,own.test:3128,127.0.0.1:5432,[::1]:5432,a.test,*.b.test",
    "--allow-read=/s/61128,/s/5432",
    "--allow-write=/s/61128,/s/5432",
  ]);
});
