import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { SKILLS } from "../../adapters/agents/skills.ts";
import { SCRATCH } from "../../config/verbs.ts";
import { healthFooter, parseFooter, planFooter } from "./footer.ts";
import { itemMarker, parseMarker } from "./marker.ts";
import { parseDraft } from "./proposals_parse.ts";

const SHA = "0123abc" + "f".repeat(33);

Deno.test("rule 10: the skills and the code agree on the footers", () => {
  const quoted = (skill: string) => /`(Proposed by [^`]+)…`/.exec(SKILLS[skill]!)![1]!.replace("<sha>", "0123abc");
  const plan = quoted("plan-backlog").replace("<doc>", "docs/a.md");
  assert.equal(plan, "Proposed by polako plan from docs/a.md @ 0123abc — ");
  assert.ok(planFooter({ doc: "docs/a.md", sha: SHA }).startsWith(plan));
  assert.deepEqual(parseFooter(`${plan}anything`), { doc: "docs/a.md", sha: "0123abc" });
  assert.ok(healthFooter("acme/app", SHA).startsWith(quoted("review-health").replace("<repo>", "acme/app")));
});

Deno.test("each skill shows a draft that the filing verb takes, and where to put it", () => {
  for (const [skill, verb] of [["plan-backlog", "plan"], ["review-health", "health"]] as const) {
    const text = SKILLS[skill]!;
    const { proposals, ignored } = parseDraft(/```json\n([^`]+)```/.exec(text)![1]!);
    assert.deepEqual([proposals.map(({ blockedBy }) => blockedBy), ignored], [[[], ["a"]], []]);
    assert.ok(text.includes(`${SCRATCH}/`) && text.includes(`polako ${verb} --proposals FILE`));
  }
});

Deno.test("reads the footers that the Go polako wrote", () => {
  const from = "Proposed by polako plan from";
  const cases = [
    [`${from} docs/a.md @ 1a2b3c4 — edit freely`, "docs/a.md", "1a2b3c4"],
    [`text\r\n\r\n> \t${from} VISION @ 1a2b -- tail\r\nmore`, "VISION", "1a2b"],
    [`${from} docs/a.md @ unknown - tail`, "docs/a.md", "unknown"],
    [`${from} docs/a.md @ 1a2b3c4 approved on Monday`, "docs/a.md", "1a2b3c4"],
    [`${from}  VISION  @ 1a2b3c4. (Reworded)`, "VISION", "1a2b3c4"],
    [`${from} VISION @ 1a2b3c4–edit freely`, "VISION", "1a2b3c4"],
    [`${from} a.md and reworded since`, "a.md", ""],
    [`${from} docs/100%.md`, "docs/100%.md", ""],
    [`${from} old.md @ 1111\n${from} new.md @ 2222\n${from} the heart`, "new.md", "2222"],
  ];
  for (const [body, doc, sha] of cases) assert.deepEqual(parseFooter(body!), { doc, sha });
  const prose = [`${from} somewhere @ noon`, `See: ${from} a.md @ 1234`];
  for (const body of [...prose, `${from.toLowerCase()} a.md @ 1234`, healthFooter("acme/app", SHA)]) {
    assert.equal(parseFooter(body), undefined, body);
  }
});

Deno.test("any path comes back from its footer", async () => {
  const path = fc.oneof(fc.string({ unit: "binary", minLength: 1 }), fc.string({ minLength: 1 }));
  await fc.assert(fc.property(path, (doc) => {
    assert.deepEqual(parseFooter(planFooter({ doc, sha: SHA })), { doc, sha: "0123abc" });
  }));
});

Deno.test("other text hides no marker or footer, hostile text ten times GitHub's limit included", async () => {
  const [marker, footer] = [{ source: "a.md", key: "k" }, { doc: "a.md", sha: "0123abc" }];
  const ending = `\n${itemMarker(marker)}\n${planFooter(footer)}\n`;
  const check = (body: string) => assert.deepEqual([parseMarker(body), parseFooter(body)], [marker, footer]);
  const [plan, item] = ["Proposed by polako plan from ", "<!-- polako:item="];
  const unit = fc.constantFrom(plan, item, "b.md", " @ ", "1234", " — ", "%", "/", " -->", "> ", "\n", "\r", "\ud800");
  await fc.assert(fc.property(fc.string({ unit, size: "medium" }), (text) => {
    parseFooter(text);
    parseMarker(text);
    check(text + ending);
  }));
  for (const start of ["", plan, `${plan}a`, item]) {
    for (const piece of [" ", "> ", "a/", " @ ", plan, "\n"]) check(`${ending}${start}${hostile(piece)}!`);
  }
});
