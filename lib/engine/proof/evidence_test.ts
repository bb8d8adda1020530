import assert from "node:assert/strict";
import { describeChange } from "../../core/proof/change/change.ts";
import { judgeRuns } from "../../core/proof/proof.ts";
import { aChange, aRun, aTapRun } from "../../../tests/proof_fixtures.ts";
import { gatherEvidence, tryMixes } from "./evidence.ts";

const version = (text) => ({ mode: "100644", id: text, bytes: text.length, text });
const test = (name) => `test("${name}", () => {\n  assert.ok(f("${name}"));\n});\n`;
const change = describeChange([
  { path: "f.js", before: version("one();\n"), after: version("two();\n") },
  { path: "a.test.js", before: version(test("old")), after: version(test("old") + test("new")) },
], new Set());

/** Gathers the evidence from runs that end as `results` says, and returns those that were made and the findings. */
async function gathered(commit, results) {
  const made = [];
  const runGate = (trial, _commit, { gate = "whole" }) => {
    made.push(`${trial}, ${gate}`);
    return Promise.resolve(results[made.at(-1)]);
  };
  const narrowed = { "new tests": "narrow", "old tests": "narrow" };
  const subject = { base: "b", head: "h", change, commit, narrowed, isRefactor: false };
  const evidence = await gatherEvidence({ mix: () => Promise.resolve("m") }, runGate, subject);
  return { made: made.sort(), weak: judgeRuns(evidence).filter(({ weight }) => weight !== "holds") };
}

const RESULTS = {
  "alone, narrow": aTapRun("old", "new"),
  "base, whole": aTapRun("old", "other"),
  "new tests, narrow": aTapRun("old", "!new"),
  "old tests, narrow": aTapRun("old"),
};

Deno.test("narrowed runs spare the whole gate, and the count of tests is then held against the base's", async () => {
  assert.deepEqual(await gathered(aTapRun("old", "new", "other"), RESULTS), { made: Object.keys(RESULTS), weak: [] });
  assert.match((await gathered(aTapRun("old", "new"), RESULTS)).weak[0].text, /1 test of the base no longer runs/);
});

Deno.test("a changed gate is deaf if it passes on spoiled tests, and the base's gate does not", async () => {
  const objects = {
    paths: () => Promise.resolve(["a.test.js"]),
    mix: (start, files) => Promise.resolve(files.has("a.test.js") ? `spoiled ${start}` : "mixed"),
  };
  const isDeaf = async (...red) => {
    const change = aChange({ "Makefile": ["test:\n\t./check", "test:\n\t-./check"] });
    const runGate = (_, commit) => Promise.resolve(aRun(red.includes(commit) ? "failed" : "passed"));
    const subject = { base: "base", head: "head", change, commit: aRun("passed"), narrowed: {} };
    return (await gatherEvidence(objects, runGate, subject)).isDeaf;
  };
  assert.deepEqual(
    [await isDeaf("spoiled base"), await isDeaf("spoiled base", "spoiled head"), await isDeaf()],
    [true, false, false],
  );
});

Deno.test("a narrowed run that shows nothing is followed by the whole gate", async () => {
  const whole = { "new tests, whole": aTapRun("old", "!new", "other"), "old tests, whole": aTapRun("old", "other") };
  const results = { ...RESULTS, "new tests, narrow": aTapRun("old"), "old tests, narrow": aTapRun("!old"), ...whole };
  delete results["alone, narrow"];
  assert.deepEqual(await gathered(aTapRun("old", "new", "other"), results), {
    made: Object.keys(results).sort(),
    weak: [],
  });
});

Deno.test("rule 19: new tests that fail only because they ran alone prove nothing", async () => {
  const green = aTapRun("old", "new", "other");
  const { weak } = await gathered(green, {
    ...RESULTS,
    "alone, narrow": aTapRun("old", "!new"),
    "new tests, whole": green,
  });
  assert.deepEqual(weak.map(({ text }) => text), [
    "No test fails without the change: its tests pass on the base's code too.",
  ]);
});

Deno.test("every narrowed run is begun beside the gate, and the new tests alone run on the commit itself", async () => {
  const made = [];
  const runGate = (trial, commit, { gate }) => {
    made.push(`${trial} on ${commit}`);
    return Promise.resolve(RESULTS[`${trial}, ${gate}`]);
  };
  const narrowed = { "new tests": "narrow", "old tests": "narrow" };
  await tryMixes({ mix: () => Promise.resolve("a mix") }, runGate, { head: "the commit", change, narrowed }, 0);
  assert.deepEqual(made, ["alone on the commit", "new tests on a mix", "old tests on a mix"]);
});
