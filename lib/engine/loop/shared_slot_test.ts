import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { anIssue, aPolicy, aSnapshot } from "../../../tests/fixtures.ts";
import { fakeAgent } from "../../../tests/ports.ts";
import { Meter } from "../../core/runs/meter.ts";
import { Loop } from "./loop.ts";
import { SharedSlot } from "./shared_slot.ts";

Deno.test("a repository whose turn comes during its agent's usage pause lets the next one have the slot", async () => {
  const [slot, meter, snapshot] = [new SharedSlot(), new Meter(), aSnapshot({ issues: [anIssue(1)] })];
  const [ours, theirs] = [slot.claim(), slot.claim()];
  ours.take();
  const turn = theirs.take().then(() => "their turn");
  meter.hold({ until: 100, isLimit: true }, "claude");
  const tools = {
    meter,
    slot: ours,
    settings: aPolicy(),
    agent: fakeAgent(assert.fail),
    forge: { repo: snapshot.repo, complete: () => Promise.resolve(snapshot) },
    git: {
      defaultBranch: "main",
      workspaceNames: () => [],
      claim: () => new DisposableStack(),
      fetch: () => ["tip"],
      fastForward() {},
    },
    // The loop ends where it would sleep, and says who has the slot by then.
    clock: {
      now: () => 0,
      sleepUntil: async () => assert.fail(await Promise.race([turn, setImmediate("still ours")])),
    },
    emit() {},
  };
  await assert.rejects(new Loop(tools, snapshot).run(), /their turn/);
});
