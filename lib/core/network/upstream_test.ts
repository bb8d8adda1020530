import assert from "node:assert/strict";
import { unreadableProxy, upstreamFor, upstreamsOf, withProxiesAsUrls } from "./upstream.ts";

Deno.test("a proxy's login may hold any character, escaped or not", () => {
  const passwords = [..."#/?@:\\% ["].map((odd) => [`p${odd}w`, `p${odd}w`]);
  for (const user of ["me", "CORP\\me", "me@corp.test"]) {
    for (const [written, password] of [...passwords, ["p%40w", "p@w"], ["é", "\xc3\xa9"]]) {
      for (const scheme of ["", "HTTP://"]) {
        const env = { https_proxy: `${scheme}${user}:${written}@proxy.test:3128/` };
        const expected = { protocol: "http", host: "proxy.test", port: 3128, login: { user, password } };
        assert.deepEqual([upstreamsOf(env).https, upstreamsOf(withProxiesAsUrls(env)).https], [expected, expected]);
        assert.equal(new URL(withProxiesAsUrls(env).https_proxy).host, "proxy.test:3128");
      }
    }
  }
  const others = { no_proxy: "a.test", http_proxy: "" };
  assert.deepEqual(withProxiesAsUrls(others), others);
});

Deno.test("no_proxy takes names, addresses and ranges", () => {
  const env = { https_proxy: "proxy.test:3128", no_proxy: ".a.test, 10.0.0.0/8,192.0.2.1,fd00::/8,2001:db8::1,x/8" };
  const isDirect = (host) => upstreamFor(env, { host, port: 443 }, false) === undefined;
  for (const host of ["b.a.test", "10.2.3.4", "192.0.2.1", "fd12::1", "2001:db8::1"]) assert.ok(isDirect(host), host);
  for (const host of ["10.b.test", "11.0.0.1", "192.0.2.10", "253.0.0.1", "a00::1", "2001:db8::2"]) {
    assert.ok(!isDirect(host), host);
  }
});

Deno.test("a proxy that cannot be read is named, if it would be used", () => {
  assert.equal(unreadableProxy({ HTTPS_PROXY: "http://proxy.test:port" }), "HTTPS_PROXY");
  const socks4 = { all_proxy: "socks4://proxy.test", https_proxy: "proxy.test" };
  assert.equal(unreadableProxy(socks4), "all_proxy");
  for (const env of [{}, { http_proxy: " " }, { ...socks4, http_proxy: "proxy.test" }]) {
    assert.equal(unreadableProxy(env), undefined);
  }
});
