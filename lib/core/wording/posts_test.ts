import assert from "node:assert/strict";
import { aPull } from "../../../tests/fixtures.ts";
import { pullBody, replacementBody, withFacts } from "./posts.ts";

const SECRETS = { values: [], paths: [] };
const VERDICT = { summary: "The story.", decisions: [] };
const facts = (...flags) => ({ issue: 1, commit: "a".repeat(40), gate: "make", flags });
const FLAGGED = pullBody(VERDICT, undefined, facts("deletes a test"), SECRETS);

Deno.test("new facts replace the old, and what a person added among them stays", () => {
  const edited = `${FLAGGED}\n\nCloses #12`.replaceAll("\n", "\r\n");
  const expected = pullBody({ ...VERDICT, summary: "The story.\n\nLATER" }, undefined, facts(), SECRETS);
  assert.equal(withFacts(edited, facts(), SECRETS), expected.replace("LATER", "Closes #12"));
});

Deno.test("a replacement does not carry the old pull request's warning below its own", () => {
  const body = replacementBody(aPull(1, { body: FLAGGED }), undefined, facts("deletes a test"), SECRETS);
  assert.equal(body.match(/deletes a test/g).length, 1);
  assert.match(body, /Replaces #\d+.*\n\nThe story\./);
});

Deno.test("a replacement whose repair ended abnormally says why it is a draft", () => {
  const body = replacementBody(aPull(1, { body: FLAGGED }), "the agent crashed", facts(), SECRETS);
  assert.match(body, /This is a draft\*\* because the agent crashed/);
});
