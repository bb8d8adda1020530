import assert from "node:assert/strict";
import { mayReach } from "../../core/network/allowlist.ts";
import { registryHosts } from "./hosts.ts";
import { servicePorts } from "./proxy/protocol.ts";

const hostsOf = (path, text) => registryHosts({ paths: [], texts: new Map([[path, text]]) }, [], {}, { gates: {} });

Deno.test("rule 18: a file in a subfolder opens no port of this machine and no bare private address", () => {
  const npmrc = (host) => `registry=http://${host}:4873/`;
  assert.deepEqual(servicePorts(hostsOf(".npmrc", npmrc("localhost"))), [4873]);
  assert.deepEqual(servicePorts(hostsOf(".cargo/config.toml", 'index = "sparse+http://localhost:4873/"')), [4873]);
  for (const host of ["localhost", "127.0.0.1", "127.0.0.2", "0.0.0.0", "npm.localhost", "10.0.0.1"]) {
    const hosts = hostsOf("e2e/fixture/.npmrc", npmrc(host));
    assert.deepEqual([servicePorts(hosts), mayReach(hosts[0], "127.0.0.1")], [[], false], host);
  }
  assert.ok(mayReach(hostsOf("web/.npmrc", npmrc("npm.corp.test"))[0], "10.0.0.1"));
});
