import assert from "node:assert/strict";
import { scopeOf } from "./scope.ts";

const SCOPES = {
  private: `127.0.0.1 127.255.255.254 0.0.0.0 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 224.0.0.251
    255.255.255.255 :: ::1 fc00::1 fd12:3456::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::10.0.0.1 64:ff9b::c0a8:101
    2002:7f00:1::1 2001:0:53aa::1 2130706433 0x7f.1 0177.0.0.1 127.1`,
  link_local: `169.254.169.254 169.254.0.1 168.63.129.16 100.100.100.200 fe80::1 FE80::1 febf::1 fd00:ec2::254
    ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe 2002:a9fe:a9fe:: 0xa9fea9fe fe80::1%eth0 example.com 1.2.3.4.5 999.1.1.1`,
  public:
    `203.0.113.7 9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 169.253.255.255 198.18.0.5 2001:db8::1
    ::ffff:203.0.113.7 64:ff9b::cb00:7107`,
};

Deno.test("an address has its scope however it is spelt, and what is no address has the worst", () => {
  for (const [scope, addresses] of Object.entries(SCOPES)) {
    for (const address of addresses.split(/\s+/)) assert.equal(scopeOf(address), scope, address);
  }
});
