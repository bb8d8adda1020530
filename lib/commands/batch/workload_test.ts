import assert from "node:assert/strict";
import { Workload } from "./workload.ts";

Deno.test("work that has released its slot still keeps its issue busy until it ends", async () => {
  const ended = [];
  const workload = new Workload(1, (issue) => ended.push(issue));
  const work = Promise.withResolvers();
  workload.occupySlot(7, work.promise);
  assert.equal(workload.hasFreeSlot, false);

  const released = workload.nextChange();
  workload.releaseSlot(7);
  await released;
  assert.deepEqual([workload.hasFreeSlot, workload.isBusy(7), ended], [true, true, []]);

  work.resolve();
  await workload.nextChange();
  assert.deepEqual([workload.isIdle, ended], [true, [7]]);
});

Deno.test("an error ends only its own work, and the first one is kept", async () => {
  const workload = new Workload(1, () => {});
  workload.occupySlot(1, Promise.reject("first"));
  workload.addErrand(Promise.reject("second"), 2);
  while (!workload.isIdle) await workload.nextChange();
  assert.deepEqual(workload.failure, { error: "first" });
});
