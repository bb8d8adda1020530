import assert from "node:assert/strict";
import { anIssue, aSnapshot } from "../../../tests/fixtures.ts";
import { choose } from "./model_choice.ts";

function chosen(what, own, epic, setting, body = "") {
  const issue = anIssue(2, { labels: own, parent: 1, body });
  return choose(what, issue, aSnapshot({ issues: [anIssue(1, { labels: epic }), issue] }), setting);
}
const said = ({ value, source }) => `${value} by ${source}`;

Deno.test("an issue's label beats its epic's, which beats the flag", () => {
  assert.equal(said(chosen("model", ["Model: Opus"], ["model:haiku"], "sonnet")), "opus by label");
  assert.equal(said(chosen("effort", ["model:opus"], ["effort:low"], "max")), "low by epic");
  assert.equal(said(chosen("model", [], [], "sonnet")), "sonnet by flag");
  assert.equal(said(chosen("model", ["model:default"], ["model:haiku"], "sonnet")), "undefined by label");
});

Deno.test("two labels, or one that is no value, are ignored with a warning", () => {
  const cases = [["model", ["model:a", "model:b"]], ["model", ["model:--x"]], ["effort", ["effort:xl"]]];
  for (const [what, labels] of cases) {
    const choice = chosen(what, labels, [], "low");
    assert.equal(said(choice), "low by flag");
    assert.match(choice.warning, /Ignoring .* on #2/);
  }
});

Deno.test("rule 14: an issue's text does not choose its model", () => {
  assert.equal(said(chosen("model", [], [], undefined, "model:opus\nModel: opus")), "undefined by default");
});
