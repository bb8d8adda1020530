import assert from "node:assert/strict";
import { RunningSteps } from "./running_steps.ts";

Deno.test("a step that has released its slot still keeps its issue busy until it ends", async () => {
  const [running, work] = [new RunningSteps(), Promise.withResolvers()];
  running.start(7, true, () => work.promise);
  running.releaseSlot(7);
  await running.nextChange();
  assert.deepEqual([...running.steps], [[7, { holdsSlot: false }]]);

  running.acknowledge();
  work.resolve();
  await running.nextChange();
  assert.deepEqual([running.isIdle, running.steps.size], [true, 0]);
});

Deno.test("an error ends only its own step, and the first one is kept", async () => {
  const running = new RunningSteps();
  running.beside(Promise.reject("first"));
  running.start(1, true, () => Promise.reject("second"));
  await running.allEnded();
  assert.deepEqual(running.failure, { error: "first" });
});
