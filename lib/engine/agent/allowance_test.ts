import assert from "node:assert/strict";
import { Meter } from "../../core/runs/meter.ts";
import { allowed } from "./allowance.ts";

Deno.test("the fallback works during a usage limit, not an outage, and two limits pause until the first ends", () => {
  const [meter, agent] = [new Meter(), { name: "claude", fallback: { name: "codex" } }];
  const at = (now) => ((next) => [next.agent.name, next.pause?.until])(allowed(agent, meter, now));
  meter.hold({ until: 10 }, "claude");
  assert.deepEqual(at(0), ["claude", 10]);
  meter.hold({ until: 100, isLimit: true }, "claude");
  assert.deepEqual(at(0), ["codex", undefined]);
  meter.hold({ until: 50, isLimit: true }, "codex");
  assert.deepEqual(at(0), ["codex", 50]);
  meter.hold({ until: 200, isLimit: true }, "codex");
  assert.deepEqual([at(0), at(100)], [["claude", 100], ["claude", undefined]]);
});
