import assert from "node:assert/strict";
import { aPull } from "../../../tests/fixtures.ts";
import { NO_GATE, proofOf } from "../proof/proof.ts";
import { pullBody, replacementBody, withFacts } from "./posts.ts";

const SECRETS = { values: [], paths: [] };
const VERDICT = { summary: "The story.", decisions: [] };
const facts = (...flags) => {
  const findings = [NO_GATE, ...flags.map((text) => ({ weight: "note", text }))];
  return { issue: 1, commit: "a".repeat(40), proof: proofOf(findings, { files: 1, added: 1, removed: 0 }) };
};
const FLAGGED = pullBody(VERDICT, facts("deletes a test"), SECRETS);

Deno.test("a new proof and new facts replace the old, and what a person added among them stays", () => {
  const edited = `${FLAGGED}\n\nCloses #12`.replaceAll("\n", "\r\n");
  const expected = pullBody({ ...VERDICT, summary: "The story.\n\nLATER" }, facts(), SECRETS);
  assert.equal(withFacts(edited, facts(), SECRETS), expected.replace("LATER", "Closes #12"));
});

Deno.test("the proof takes the place of the warning that an earlier release wrote", () => {
  const old = "> [!WARNING]\n> **Look at this first.** This change:\n> - deletes a test\n\nThe story.";
  assert.equal(withFacts(old, facts("deletes a test"), SECRETS), FLAGGED);
});

Deno.test("a replacement does not carry the old pull request's proof below its own", () => {
  const body = replacementBody(aPull(1, { body: FLAGGED }), facts("deletes a test"), SECRETS);
  assert.equal(body.match(/deletes a test/g).length, 1);
  assert.match(body, /Replaces #\d+.*\n\nThe story\./);
});
