import assert from "node:assert/strict";
import { describe, launch, range } from "./launch.ts";
import { TEETH } from "./teeth.ts";

/** If one of these stops happening, a green run no longer means what it did. */
const MUST_HAPPEN = [
  ...["drain implement", "drain repair", "batch implement", "batch repair", "replacement"],
  ...["kill", "outage", "rate limit", "lost reply", "torn write", "stale lists", "old head"],
  ...["merge style", "squash style", "rebase style", "closes the pull request", "unparks", "edits", "pushes to"],
  ...["park comment", "question comment", "repair comment", "red-base comment", "epic comment", "closed comment"],
  ...["merges the base, with an edit, into", "purges a commit from", "interference"],
  // Rare orderings, which the world has to steer towards.
  "drain fetches a branch that is gone",
  "batch fetches a branch that is gone",
  "a pull request ends while the reply to its opening is lost",
  "a repair finds only the description left to do",
  "the agent stays on the old base, to implement",
  "the agent stays on the old base, to repair",
];

Deno.test("drain and batch keep every rule through 500 seeds", async () => {
  const seeds = range(1, 500);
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
    const seeds = [...new Set([patch.seed, ...range(1, 1_000)])];
    const { ran, failures: [failure] } = await launch(seeds, { patch, maxFailures: 1 });
    assert.equal(failure?.rule, patch.rule, "no seed noticed");
    if (ran > 20) console.log(`That took ${ran} seeds. Make ${failure.seed} its seed in teeth.ts.`);
  });
}

Deno.test("a patch that no longer applies is an error", async () => {
  await assert.rejects(
    launch([1], { patch: { file: "base/clock.ts", from: "no such code", to: "" } }),
    /no longer applies/,
  );
});
