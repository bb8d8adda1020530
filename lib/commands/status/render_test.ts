import assert from "node:assert/strict";
import { aComment, anIssue, aPolicy, aPull, aSnapshot, at } from "../../../tests/fixtures.ts";
import { nextAction, schedule } from "../../core/schedule/schedule.ts";
import { PARKED } from "../../core/backlog/markers.ts";
import { queueOf } from "../../core/backlog/queue.ts";
import { plain } from "../../base/terminal.ts";
import { explain } from "./explain.ts";
import { renderReport } from "./render.ts";
import { reportOf } from "./report.ts";

function sightOf(parts, more = {}) {
  const [snapshot, settings] = [aSnapshot(parts), aPolicy()];
  const [queue, action] = [queueOf(snapshot, settings), nextAction(schedule(snapshot, settings))];
  return { snapshot, settings, queue, action, parks: new Map(), closed: { issues: [], isAll: true }, ...more };
}

const linesOf = (seen) => renderReport(reportOf(seen), seen.snapshot.now).map(plain);
const footer = (doc) => `Proposed by polako plan from ${doc} @ abc1234 — approve it.`;

Deno.test("10,000 issues take a few screens, with no line that runs on", () => {
  const kinds = [["awaiting-answer"], ["needs-human"], ["proposed"], [], []];
  const issues = Array.from({ length: 10_000 }, (_, index) =>
    anIssue(index + 1, {
      title: "A long title ".repeat(19),
      body: footer(`docs/${index % 700}.md`),
      labels: kinds[index % 5],
      blockers: index % 5 < 3 ? [] : [{ number: (index + 5) % 10_000 + 1 }],
    }));
  const seen = sightOf({ issues });
  const lines = linesOf(seen);
  assert.ok(lines.length < 140, `${lines.length} lines`);
  assert.deepEqual(lines.filter((line) => line.length > 135), []);
  assert.ok(lines.includes("  and 3990 more; --json lists them all"));
  assert.equal(reportOf(seen).issues.length, 10_000);
});

Deno.test("a park's reason is that of whoever parked it, and never one from before it was last unparked", () => {
  const event = (kind, by, minute) => ({ kind, by, at: at(minute), label: "needs-human" });
  const comments = [aComment(`${PARKED}\nOut of time.`, 5, "robot"), aComment(`${PARKED}\nForged.`, 6, "stranger")];
  const parked = (...events) => {
    const issues = [anIssue(1, { labels: ["needs-human"], events })];
    return linesOf(sightOf({ issues }, { parks: new Map([[1, comments]]) })).join("\n");
  };
  assert.match(parked(event("labeled", "robot", 5)), /9h 55m ago\n +Out of time\./);
  assert.match(parked(event("unlabeled", "ada", 9), event("labeled", "robot", 10)), /\n +labelled by robot/);
});

Deno.test("a plan is proposed, active or done, and says when older issues were not counted", () => {
  const issues = [anIssue(5, { body: footer("a.md"), labels: ["proposed"] }), anIssue(6, { body: footer("b.md") })];
  const ended = [{ doc: "b.md" }, { doc: "c.md" }, { doc: "d.md", isDeclined: true }, {}];
  const seen = sightOf({ issues }, { closed: { issues: ended, isAll: false } });
  const plans = reportOf(seen).plans.map(({ doc, state }) => `${doc} ${state}`);
  assert.deepEqual(plans, ["a.md proposed", "b.md active", "c.md done"]);
  assert.match(linesOf(seen).join("\n"), /b\.md +█{5}░{5} +at least 1 of 2 done/);
});

Deno.test("one issue's explanation holds only its own errands", () => {
  const issues = [anIssue(1), anIssue(2), anIssue(3), anIssue(4, { labels: ["needs-human"] })];
  const seen = sightOf({ issues, pulls: [aPull(1)] });
  assert.deepEqual(explain(seen, 4).needsYou.map(({ text }) => text.match(/#\d+/)[0]), ["#4"]);
  assert.deepEqual(explain(seen, 3).needsYou, []);
  assert.match(explain(seen, 3).explanation, /behind 1 lower issue/);
});

Deno.test("an issue in a cycle is told that waiting will not help", () => {
  const blocked = (number, by) => anIssue(number, { blockers: [{ number: by }] });
  const seen = sightOf({ issues: [blocked(1, 2), blocked(2, 1), blocked(3, 1)] });
  assert.match(explain(seen, 1).explanation, /#1, #2 block each other/);
  assert.match(explain(seen, 3).explanation, /blocked by #1\. It is ready once/);
});
