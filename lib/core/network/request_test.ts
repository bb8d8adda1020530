import assert from "node:assert/strict";
import * as fc from "fast-check";
import { authorityOf, parseAuthority } from "./endpoint.ts";
import { parseProxyRequest } from "./request.ts";

Deno.test("a proxy takes a tunnel or an http:// URL, and sends on nothing that names another host", () => {
  assert.deepEqual(parseProxyRequest("CONNECT Example.com.:443 HTTP/1.1\r\nHost: other.test"), {
    kind: "tunnel",
    target: { host: "example.com", port: 443 },
  });
  const head = "PUT http://0x7f.1:81?q HTTP/1.0\r\nhost: other.test\r\nProxy-Authorization: x\r\nContent-Length: 3";
  assert.deepEqual(parseProxyRequest(head), {
    kind: "plain",
    target: { host: "127.0.0.1", port: 81 },
    method: "PUT",
    path: "/?q",
    headers: ["Host: 127.0.0.1:81", "Connection: close", "Content-Length: 3"],
    length: 3,
  });
  const get = "GET http://a.test/ HTTP/1.1\r\n";
  const bad = [
    ...["a.test", "a.test:0", "a.test:443/x", "me@a.test:443", "a.test%2e.b:443", "a.test:443 b", "[::1:443"]
      .map((target) => `CONNECT ${target} HTTP/1.1`),
    ...["/", "https://a.test/", "http://a.test@b.test/", "http://a.test\\.b.test/", "http://a.test#@b.test"]
      .map((url) => `GET ${url} HTTP/1.1`),
    ...[
      "Transfer-Encoding: chunked",
      "Content-Length: 1\r\nContent-Length: 2",
      "Content-Length: -1",
      "A: b\nHost: c",
      " folded",
      "A : b",
    ]
      .map((header) => get + header),
  ];
  for (const head of bad) assert.equal(parseProxyRequest(head).kind, "bad", head);
});

const anyByte = fc.integer({ min: 0, max: 255 }).map(String.fromCharCode);
// deno-fmt-ignore
const piece = fc.oneof(anyByte, fc.constantFrom(
  "a.test", "b", "127.0.0.1", "0x7f", "0", "[::1]", "[::ffff:1.2.3.4]", ":", ":80", ":443", "@", "/", "\\", "?", "#", ".", "%2e", "%00",
  " ", "\t", "\r", "\n", "\r\n", "\r\nHost: evil.test", "\r\nContent-Length: 5", "\r\nTransfer-Encoding: chunked", "http://",
));
const valid = fc.constantFrom(
  "CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443",
  "CONNECT [::1]:443 HTTP/1.0",
  "POST http://a.test:8080/path?query HTTP/1.1\r\nHost: a.test\r\nContent-Length: 12\r\nAccept: */*",
  "GET http://127.0.0.1 HTTP/1.1",
);
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), piece), { maxLength: 4 });
const mutated = fc.tuple(valid, edits).map(([head, edits]) =>
  edits.reduce(
    (text, [at, cut, added]) => text.slice(0, at % text.length) + added + text.slice(at % text.length + cut),
    head,
  )
);

Deno.test("fuzzed, the parser never throws, and what it sends on is one request for the host that was judged", () => {
  const kinds = new Set();
  fc.assert(
    fc.property(
      fc.oneof({ arbitrary: mutated, weight: 9 }, { arbitrary: fc.string({ unit: piece }), weight: 1 }),
      (head) => {
        const request = parseProxyRequest(head);
        kinds.add(request.kind);
        if (request.kind === "bad") return;
        const authority = authorityOf(request.target);
        assert.match(authority, /^([a-z\d_.-]+|\[[\da-f:]+\]):\d+$/);
        assert.deepEqual(parseAuthority(authority), request.target);
        if (request.kind === "tunnel") return;
        const { method, path, headers, length } = request;
        assert.equal(new URL(`http://${authority}${path}`).host, new URL(`http://${authority}`).host);
        assert.doesNotMatch([method, path, ...headers].join(), /[\0\r\n]/);
        const valuesOf = (name) =>
          headers.filter((line) => line.toLowerCase().startsWith(`${name}:`)).map((line) =>
            line.slice(name.length + 1).trim()
          );
        assert.deepEqual(valuesOf("host"), [authority.replace(/:80$/, "")]);
        assert.deepEqual([valuesOf("transfer-encoding"), Number(valuesOf("content-length").join())], [[], length]);
      },
    ),
    { numRuns: 10_000 },
  );
  assert.equal(kinds.size, 3);
});
