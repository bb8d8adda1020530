import assert from "node:assert/strict";
import { GateQueue } from "../gate_queue.ts";
import { Spares } from "./spares.ts";

/** The delay of each setup that is begun, for an agent's commit with a file of this role. None of them gets further. */
async function delaysOf({ role = "code", setup = "npm ci", confined = true }) {
  const delays = [];
  await using gates = new GateQueue({ settings: { verifyLock: false }, sources: { verifyLock: "flag" } });
  Object.assign(gates.took, { setup: 5_000, gate: 5_600 });
  const clock = { sleep: (ms) => Promise.reject(delays.push(ms)) };
  using spares = new Spares({ gates, clock, commands: { setup }, settings: {}, sandbox: { confined } }, {});
  spares.prepare("base");
  spares.offerFor("head", [{ role }]);
  return delays;
}

Deno.test("spares wait for the agent to start, and the setup that checks them only as long as the gate allows", async () => {
  assert.deepEqual(await delaysOf({}), [1_000, 1_000, 1_000, 300]);
});

Deno.test("rule 19: no spare is offered for a changed manifest, or made by a setup that cannot be compared", async () => {
  assert.deepEqual(await delaysOf({ role: "build" }), [1_000, 1_000, 1_000]);
  assert.deepEqual(await delaysOf({ setup: "make deps" }), []);
  assert.deepEqual(await delaysOf({ confined: false }), []);
});
