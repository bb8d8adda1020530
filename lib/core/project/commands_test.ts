import assert from "node:assert/strict";
import { commandsOf } from "./commands.ts";

const FILES = new Map([["package.json", '{"scripts":{"test":"t"}}'], ["package-lock.json", undefined]]);

Deno.test("a setting beats inference, and an empty one means none", () => {
  assert.deepEqual(commandsOf({ settings: { verify: "make" }, sources: { verify: "POLAKO_VERIFY" } }, FILES), {
    setup: "npm ci",
    verify: "make",
    origins: { setup: "inferred from package.json", verify: "POLAKO_VERIFY" },
  });
  assert.equal(commandsOf({ settings: { setup: "" }, sources: { setup: "--setup" } }, FILES).setup, undefined);
});
