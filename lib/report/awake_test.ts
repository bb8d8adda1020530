import assert from "node:assert/strict";
import { Awake } from "./awake.ts";

Deno.test("the machine is held awake while work runs, a sleep is told, and a long wait for a person lets go", () => {
  let [now, beat] = [0];
  const real = { now: Date.now, setInterval };
  Date.now = () => now;
  globalThis.setInterval = (callback) => void (beat = callback);
  try {
    const [holds, warnings] = [[], []];
    using awake = new Awake((text) => warnings.push(text), () => holds[holds.push(new AbortController()) - 1]);
    const start = (kind) => awake.hear({ kind: "activity_started", activity: { kind } });
    const pass = (minutes) => (now += minutes * 60_000, beat());
    for (const kind of ["command", "agent", "waiting"]) start(kind);
    pass(0.1);
    assert.deepEqual([holds.length, holds[0].signal.aborted, warnings], [1, false, []]);
    pass(120);
    assert.match(warnings.join(), /slept for 2h/);
    start("waiting");
    assert.ok(holds[0].signal.aborted);
  } finally {
    [Date.now, globalThis.setInterval] = [real.now, real.setInterval];
  }
});
