import assert from "node:assert/strict";
import { refusedHosts } from "../wording/network.ts";
import { allowedUrl, entryFor, localPorts, mayReach, parseAllowedHost, settingFor } from "./allowlist.ts";
import { parseAuthority } from "./endpoint.ts";

const passes = (entry, target) => entryFor([parseAllowedHost(entry)], parseAuthority(target)) !== undefined;

Deno.test("an entry opens its own host and ports, however either is written, and no host that only looks like it", () => {
  for (const entry of ["example.com", " Example.COM. ", "https://example.com/simple/"]) {
    for (const target of ["example.com:443", "EXAMPLE.com.:80"]) assert.ok(passes(entry, target), `${entry} ${target}`);
    for (const target of ["example.com:22", "a.example.com:443", "example.com.evil.test:443", "notexample.com:443"]) {
      assert.ok(!passes(entry, target), `${entry} ${target}`);
    }
  }
  for (const entry of ["*.example.com", ".example.com"]) {
    assert.deepEqual(["a.b.example.com:443", "example.com:443", "badexample.com:443"].map((it) => passes(entry, it)), [
      true,
      false,
      false,
    ]);
  }
  assert.deepEqual(["db.test:5432", "db.test:443"].map((it) => passes("db.test:5432", it)), [true, false]);
  assert.ok(passes("bücher.example", "xn--bcher-kva.example:443") && passes("2001:db8::1", "[2001:DB8:0::1]:443"));
  for (
    const entry of ["", "a b", "a.*.com", "*.1.2.3.4", "10.0.0.0/8", "a.com:0", "a.com:70000", "me@a.com", "a,b.com"]
  ) {
    assert.equal(parseAllowedHost(entry), undefined, entry);
  }
});

Deno.test("rule 18: a listed host is refused at a private address unless it was named, and at a link-local one unless that was", () => {
  const addresses = ["203.0.113.7", "10.1.2.3", "127.0.0.1", "169.254.169.254"];
  const reached = (entry) => addresses.filter((address) => mayReach(entry, address));
  assert.deepEqual(reached(parseAllowedHost("*.example.com")), ["203.0.113.7"]);
  assert.deepEqual(reached(allowedUrl("https://registry.example.com", false)[0]), ["203.0.113.7"]);
  assert.deepEqual(reached(parseAllowedHost("wiki.example.com")), addresses.slice(0, 3));
  assert.ok(mayReach(parseAllowedHost("169.254.169.254"), "169.254.169.254"));
  assert.ok(!mayReach(allowedUrl("http://169.254.169.254/", false)[0], "169.254.169.254"));
  const local = [...allowedUrl("http://localhost:4873/", true), ...allowedUrl("http://127.0.0.1:9/", false)];
  assert.deepEqual(localPorts(local), [4873]);
});

Deno.test("the line of config that a refusal names opens what was refused", () => {
  const targets = ["a.test:443", "a.test:80", "b.test:8443", "[2001:db8::1]:443", "127.0.0.1:5432"].map(parseAuthority);
  assert.equal(
    refusedHosts(targets),
    "The sandbox refused a.test, b.test:8443, [2001:db8::1], 127.0.0.1:5432. If the work needs them, add this to your " +
      'config: "sandbox.hosts": ["a.test", "b.test:8443", "[2001:db8::1]"], "sandbox.ports": [5432]',
  );
  for (const target of targets.slice(0, 4)) assert.ok(entryFor([parseAllowedHost(settingFor(target).value)], target));
});
