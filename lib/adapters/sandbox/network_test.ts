import assert from "node:assert/strict";
import { connectByForwarder, connectOnLoopback } from "./network.ts";

Deno.test("no command starts with a proxy setting that cannot be read, and the error keeps its password", async () => {
  const [plan, env] = [{ hosts: [] }, { https_proxy: "socks4://me:made-up@proxy.test" }];
  const isTold = ({ message }) => message.startsWith("https_proxy cannot be read") && !message.includes("made-up");
  assert.throws(() => connectByForwarder(plan, env), isTold);
  await assert.rejects(connectOnLoopback(plan, env), isTold);
});
