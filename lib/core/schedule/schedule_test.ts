import assert from "node:assert/strict";
import { anIssue, aPolicy, aPull, aSnapshot } from "../../../tests/fixtures.ts";
import { NO_PROGRESS } from "./progress.ts";
import { batchOf, schedule } from "./schedule.ts";
import { whyWithdrawn } from "./withdrawal.ts";

const issues = [anIssue(1), anIssue(2), anIssue(3, { blockers: [{ number: 2 }] }), anIssue(4)];
const snapshot = aSnapshot({ issues });
const batch = (slots) => batchOf(snapshot, aPolicy(), [1, 2, 3, 4], slots);
const started = (policy, progress, seen = snapshot) =>
  schedule(seen, { ...aPolicy(), ...policy }, { ...NO_PROGRESS, ...progress }).start.map(({ issue }) => issue.number);
const running = (number, holdsSlot) => ({ running: new Map([[number, { holdsSlot }]]) });

Deno.test("rule 1: without a batch one step starts at a time, and none before GitHub has shown the last", () => {
  assert.deepEqual(started(), [1]);
  for (const progress of [running(4, false), { stale: new Map([[4]]) }, { ageOf: () => 5 }, { spent: 9 }]) {
    assert.deepEqual(started({}, progress), []);
  }
  assert.deepEqual(started({}, {}, aSnapshot({ issues, pulls: [aPull(4)] })), []);
  assert.deepEqual(started({}, { unmarked: [1] }), [2]);
});

Deno.test("a batch fills its free slots, the longest chain first, and stacks on an open pull request", () => {
  assert.deepEqual(started({ batch: batch(2) }), [2, 1]);
  assert.deepEqual(started({ batch: batch(2) }, running(2, true)), [1]);
  assert.deepEqual(started({ batch: batch(2) }, running(2, false)), [1, 4]);
  assert.deepEqual(started({ batch: batch(9) }, {}, aSnapshot({ issues, pulls: [aPull(2)] })), [1, 3, 4]);
  assert.deepEqual(started({ batch: batch(9) }, { spent: 9 }), []);
});

Deno.test("rule 20: no work starts in a workspace that is being visited, and the shift waits for the visit's end", () => {
  assert.deepEqual(started({ batch: batch(2) }, { isVisited: (issue) => issue === 2 }), [1, 4]);
  for (const [policy, visited] of [[{}, [1]], [{ batch: batch(2) }, [2, 1, 4]]]) {
    const { start, otherwise } = schedule(snapshot, { ...aPolicy(), ...policy }, {
      ...NO_PROGRESS,
      isVisited: () => true,
    });
    assert.deepEqual([start, otherwise.kind, otherwise.visited], [[], "wait", visited]);
  }
});

Deno.test("rule 20: work is withdrawn by a close, a park, a lost label or its pull request's end, and naming stands in for the label", () => {
  const ready = anIssue(1, { labels: ["ready"] });
  const why = (now, policy = {}, pull) => whyWithdrawn({ issue: 1, pull }, aSnapshot(now), { ...aPolicy(), ...policy });
  assert.equal(why({ issues: [ready] }), undefined);
  assert.equal(why({ issues: [] }), "it was closed");
  assert.equal(why({ issues: [anIssue(1, { labels: ["Needs-Human"] })] }), "it is parked");
  assert.match(why({ issues }, { label: "ready" }), /not labelled ready/);
  assert.match(why({ issues }, { label: "ready", batch: { labelled: new Set([1]) } }), /not labelled ready/);
  assert.equal(why({ issues }, { label: "ready", batch: { labelled: new Set() } }), undefined);
  assert.match(why({ issues, pulls: [aPull(1, { state: "merged" })] }, {}, aPull(1)), /merged or closed/);
});
