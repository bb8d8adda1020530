import assert from "node:assert/strict";
import { readVerdict } from "../../runs/verdict.ts";
import { gradeOf } from "../finding.ts";
import { readReview, reviewFindings } from "./review.ts";
import { authorsClaims, quotedRemoval } from "./whole_verdict.ts";

const TEXTS = new Map([["a b.js", "one\ntwo\n"], ["a.test.js", 'it("isn\\\'t low", f)']]);
const verdict = (more) => readVerdict({ outcome: "done", title: "T", summary: "S", ...more });
const wholeVerdict = (verdict, texts) => authorsClaims({ verdict }, { texts, canList: true }).findings;
const weights = (findings) => findings.map(({ weight }) => weight);

Deno.test("a verdict's evidence has to exist, and only what it admits is a doubt", () => {
  const pointing = (evidence) => weights(wholeVerdict(verdict({ criteria: [{ text: "x", evidence }] }), TEXTS));
  for (
    const it of ["a b.js", "./a b.js:2", "a b.js::Suite.two", "`a b.js:1-2` does it", "a.test.js::calc > isn't low"]
  ) {
    assert.deepEqual(pointing(it), []);
  }
  for (const it of ["", "b.js", "a b.js:3", "a.test.js::high"]) assert.deepEqual(pointing(it), ["gap"], it);
  assert.deepEqual(weights(wholeVerdict(verdict({ summary: "", unmet: ["None."] }), TEXTS)), ["gap", "gap"]);
  assert.deepEqual(wholeVerdict(verdict({ unmet: ["throws"] }), TEXTS).map((it) => [it.weight, it.isPartial]), [[
    "doubt",
    true,
  ]]);
});

Deno.test("a removal counts only with words that the issue has", () => {
  const quote = (removal) => quotedRemoval(verdict({ removal }), "Please drop the\r\n`info` parameter.");
  assert.equal(quote("Drop the info parameter"), "Drop the info parameter");
  for (const other of ["drop", "drop the tests", "rop the"]) assert.equal(quote(other), undefined);
});

Deno.test("a review lowers a grade only by what exists, never raises one, and is no pass if it failed", () => {
  const finding = (line, blocking, file = "a b.js") => ({ file, line, blocking, text: "Wrong." });
  const found = (output) => reviewFindings(readReview(output && { criteria: [], ...output }), TEXTS);
  assert.deepEqual(weights(found({ findings: [finding(2, true), finding(1, false)] })), ["doubt", "note"]);
  assert.deepEqual(weights(found({ findings: [finding(3, true), finding(0, true), finding(1, true, "b.js")] })), [
    "holds",
  ]);
  assert.deepEqual(weights(found({ criteria: [{ text: "throws", met: false }] })), ["doubt"]);
  assert.deepEqual(weights(found(undefined)), ["gap"]);
  assert.equal(gradeOf(found({})), "unproven");
});

Deno.test("what the author admitted stands through repairs, until one lists the criteria afresh", () => {
  const earlier = authorsClaims({ verdict: verdict({ unmet: ["throws"] }), draft: "it crashed" }, { texts: TEXTS });
  const after = (claim) =>
    authorsClaims(claim, { texts: TEXTS, earlier, canList: true }).findings.map(({ text }) => text);
  assert.equal(after({}).length, 2);
  assert.deepEqual(after({ verdict: verdict() }), ["The author says that this is not done: throws"]);
  assert.deepEqual(after({ verdict: verdict({ criteria: [{ text: "throws", evidence: "a b.js" }] }) }), []);
  assert.deepEqual(authorsClaims({ verdict: verdict({ title: "" }) }, { texts: TEXTS, canList: false }).findings, []);
});
