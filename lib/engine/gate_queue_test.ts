import assert from "node:assert/strict";
import { GateQueue, headStartOf } from "./gate_queue.ts";

Deno.test("work starts early where setup, or setup and the gate together, are slow, unless gates take turns", () => {
  const early = (setup, gate, verifyLock = false) => {
    const gates = new GateQueue({ settings: { verifyLock }, sources: { verifyLock: "flag" } });
    Object.assign(gates.took, { setup, gate });
    return ["setup", "gate", "review"].filter((work) => gates.isWorthStartingEarly(work)).join();
  };
  assert.deepEqual(
    [early(500, 1_000), early(0, 3_000), early(1_500, 300), early(9_000, 1_000), early(9_000, 9_000, true)],
    ["", "gate", "setup", "setup,gate,review", ""],
  );
});

Deno.test("a gate gets a head start on the setup beside it only if that setup still ends first", () => {
  assert.deepEqual([2_000, 5_000, 5_600, 60_000].map((gate) => headStartOf({ setup: 5_000, gate })), [
    0,
    0,
    300,
    1_000,
  ]);
});

Deno.test("gates and setups take turns from the first config that asks for it to the end of the shift", async () => {
  const locked = (verifyLock) => ({ settings: { verifyLock }, sources: { verifyLock: "flag" } });
  const gates = new GateQueue(locked(false));
  const mostAtOnce = async () => {
    let [running, most] = [0, 0];
    const work = async () => {
      most = Math.max(most, ++running);
      await Promise.resolve();
      running--;
    };
    await Promise.all([gates.inTurn(work), gates.inTurn(work), gates.setupTurn(work), gates.aloneTurn(work)]);
    return most;
  };
  assert.equal(await mostAtOnce(), 4);
  for (const verifyLock of [true, false]) {
    gates.heed(locked(verifyLock));
    assert.equal(await mostAtOnce(), 1);
  }
});

Deno.test({
  name: "the new tests alone do not wait while gates fill the cores",
  ignore: Deno.build.os !== "linux" || navigator.hardwareConcurrency < 2,
  fn() {
    const settings = { "sandbox.ports": [], "sandbox.sockets": [], "sandbox.write": [], "sandbox.hosts": [] };
    const gates = new GateQueue({ settings, sources: {} });
    const begun = [];
    for (let gate = 0; gate <= navigator.hardwareConcurrency; gate++) gates.inTurn(() => begun.push("gate"));
    gates.aloneTurn(() => begun.push("alone"));
    assert.deepEqual(begun, [...Array(navigator.hardwareConcurrency).fill("gate"), "alone"]);
  },
});
