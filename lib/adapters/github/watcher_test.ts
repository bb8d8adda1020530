import assert from "node:assert/strict";
import { aCheck, aPull } from "../../../tests/fixtures.ts";
import { clock } from "../../base/clock.ts";
import { Watcher } from "./watcher.ts";

const POLL = 300_000;

/** A watcher past its first look, on a clock that only sleeps move. `world` is what GitHub would answer. */
async function watching(test) {
  const real = { ...clock };
  const world = { now: 0, quota: 0, activity: 0, check_runs: [] };
  Object.assign(clock, { now: () => world.now, sleep: (ms) => Promise.resolve(world.now += ms) });
  const answer = (path) => {
    if (path.includes("check-runs")) return { check_runs: world.check_runs };
    return path.includes("issues") ? world.activity : {};
  };
  const get = (path, known) => {
    const json = answer(path);
    const etag = JSON.stringify(json);
    if (etag !== known) world.quota++;
    return Promise.resolve({ status: etag === known ? 304 : 200, headers: { etag }, json });
  };
  const watcher = new Watcher({ get }, { owner: "acme", name: "app" });
  const waited = async (kind, more = {}, count = 1) => {
    const start = world.now;
    const state = { checks: { kind, which: [aCheck("QUEUED")] }, pushedAt: 0, ...more };
    await watcher.wait(POLL, Array.from({ length: count }, (_, index) => ({ pull: aPull(index + 1), ...state })));
    return world.now - start;
  };
  try {
    await watcher.wait(POLL);
    await test(world, waited);
  } finally {
    Object.assign(clock, real);
  }
}

Deno.test("an idle hour after 25 pushes costs at most 30 requests, at two a full read", () =>
  watching(async (world, waited) => {
    world.check_runs = [{ status: "completed", conclusion: "success" }];
    for (; world.now < 3_600_000; world.quota += 2) await waited("passing", {}, 25);
    assert.ok(world.quota <= 30, `${world.quota}`);
  }));

Deno.test("a change is noticed at the next look, and read once more in case that read was stale", () =>
  watching(async (world, waited) => {
    world.activity++;
    assert.deepEqual([await waited("failing"), await waited("failing"), await waited("failing")], [
      7_000,
      20_000,
      POLL,
    ]);
  }));

Deno.test("a check that fails is noticed at the next look, also on a commit that had looked green or unchecked", async () => {
  for (const kind of ["pending", "unregistered", "none", "passing"]) {
    await watching(async (world, waited) => {
      world.check_runs = [{ status: "completed", conclusion: "failure" }];
      assert.equal(await waited(kind), 7_000, kind);
    });
  }
});

Deno.test("unknown mergeability is asked again at once, then less and less often", () =>
  watching(async (_, waited) => {
    for (const pause of [2_000, 4_000, 8_000]) assert.equal(await waited("passing", { isUnsettled: true }), pause);
  }));
