import assert from "node:assert/strict";
import { roleFinder } from "./roles.ts";

Deno.test("a refusal to tell someone's role is not remembered, and whoever may push is a writer by any name", async () => {
  const maintainer = { permission: "maintain", user: { permissions: { push: true, triage: true } } };
  const replies = [{ status: 403 }, { status: 404 }, { status: 200, json: maintainer }];
  const roleOf = roleFinder({ get: () => replies.shift() }, { owner: "acme", name: "app" });
  const roles = [await roleOf("ann"), await roleOf("ann"), await roleOf("ann"), await roleOf("ann")];
  assert.deepEqual(roles, ["none", "none", "write", "write"]);
});
