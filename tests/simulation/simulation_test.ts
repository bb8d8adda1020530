import assert from "node:assert/strict";
import { describe, launch, range } from "./launch.ts";
import { TEETH } from "./teeth.ts";

/** Seeds that reach a rare ordering. They stay true to their names only while polako makes the same calls. */
const PINNED = {
  "a branch is deleted between the read and the fetch": 115,
  "a pull request is closed while the reply to its opening is lost": 154,
  "a restack finds nothing left to push": 1018,
  "the agent leaves earlier work on its old base": 4577,
  "a blocker's branch is deleted as a batch starts on its dependant": 11659,
};

/** If one of these stops happening, a green run no longer means what it did. */
const MUST_HAPPEN = [
  ...["drain implement", "drain repair", "batch implement", "batch repair", "replacement"],
  ...["kill", "outage", "rate limit", "lost reply", "torn write", "stale lists", "old head"],
  ...["merge style", "squash style", "rebase style", "closes the pull request", "unparks", "edits", "pushes to"],
  ...["park comment", "question comment", "repair comment", "red-base comment", "epic comment", "closed comment"],
];

Deno.test("drain and batch keep every rule through 500 seeds", async () => {
  const seeds = [...new Set([...range(1, 500), ...Object.values(PINNED)])];
  const { ran, failures, tally } = await launch(seeds);
  if (failures.length > 0) assert.fail(failures.map(describe).join("\n"));
  assert.equal(ran, seeds.length);
  assert.deepEqual(MUST_HAPPEN.filter((kind) => !tally[kind]), []);
});

Deno.test("a seed replays exactly, whatever ran before it", async () => {
  const seeds = range(1, 12);
  const { digests } = await launch(seeds, { withDigests: true });
  assert.equal(new Set(digests).size, seeds.length);
  const backwards = await launch(seeds.toReversed(), { withDigests: true });
  assert.deepEqual(backwards.digests.toReversed(), digests);
});

for (const [fault, patch] of Object.entries(TEETH)) {
  Deno.test(`the simulation catches a polako that ${fault}`, async () => {
    const { failures: [failure] } = await launch(range(1, 500), { patch, maxFailures: 1 });
    assert.equal(failure?.rule, patch.rule, failure ? describe(failure) : "no seed noticed");
  });
}

Deno.test("a patch that no longer applies is an error", async () => {
  await assert.rejects(launch([1], { patch: { file: "clock.ts", from: "no such code", to: "" } }), /no longer applies/);
});
