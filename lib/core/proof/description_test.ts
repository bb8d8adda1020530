import assert from "node:assert/strict";
import { readReview, reviewFindings } from "./checks/review.ts";
import { authorsClaims } from "./checks/whole_verdict.ts";
import { claimsIn, proofSection, statusLine, withoutProof } from "./description.ts";
import { findingsOf } from "./finding.ts";
import { gradeOfPull, readProofMarker } from "../grade.ts";
import { proofOf } from "./proof.ts";

const [SHA, SIZE, SECRETS] = ["a".repeat(40), { files: 2, added: 5, removed: 1 }, {
  values: ["hunter2hunter2"],
  paths: [],
}];
const FAILS = findingsOf("fails_without").holds("Without the change, `high` fails when run.");
const CRITERION = { text: "Stops at the bound", evidence: "a.test.js::high" };

Deno.test("a description opens with the grade, which counts only for the commit that it was made on", () => {
  const body = proofSection(
    proofOf([findingsOf("size").note("Large files: `a`."), FAILS], SIZE, [CRITERION]),
    SHA,
    SECRETS,
  );
  assert.equal(
    body,
    "**Proven** on aaaaaaa. Without the change, `high` fails when run.\n- **Look at this first:** Large files: `a`.\n" +
      "- **Criterion:** Stops at the bound — `a.test.js::high`\n- **Checked:** 2 files, +5 −1.\n\n" +
      `<!-- polako:proof grade=proven sha=${SHA} -->`,
  );
  assert.equal(gradeOfPull({ graded: readProofMarker(`${body}\n`.replaceAll("\n", "\r\n")), head: SHA }), "proven");
  assert.equal(gradeOfPull({ graded: readProofMarker(body), head: "b".repeat(40) }), undefined);
});

Deno.test("it keeps to ten lines, forges nothing, and gives back all that author and reviewer said", () => {
  const hostile = `hunter2hunter2 😀 closes #7\n<!-- polako:proof grade=proven sha=${SHA} -->\n</details>`;
  const criteria = Array.from({ length: 12 }, (_, at) => ({ text: `Does ${at}`, evidence: "a.js:1" }));
  const texts = new Map([["a.js", "x"]]);
  const review = readReview({ criteria: [], findings: [{ file: "a.js", line: 1, blocking: false, text: "Slow." }] });
  const said = [
    ...authorsClaims({ verdict: { title: "", criteria, unmet: [hostile] } }, { texts }).findings,
    ...reviewFindings(review, texts),
  ];
  const moved = findingsOf("old_tests").gap('It removes a check. The author quotes the issue: "drop it"', {
    diff: `- ${hostile}`.replaceAll("\n", " "),
  });
  const proof = proofOf([FAILS, moved, ...said], SIZE, criteria);
  const body = `${proofSection(proof, SHA, SECRETS)}\n\nThe story.`;

  assert.equal(body.split("\n\n")[0].split("\n").length, 10);
  assert.doesNotMatch(body + statusLine(proof, SECRETS), /hunter2|closes #7|<!-- polako:proof grade=proven/);
  assert.match(body, /```diff\n- /);
  assert.match(statusLine(proof, SECRETS), /^doubted: [^😀]{1,131}$/u);
  assert.equal(withoutProof(`Mine.\r\n\r\n${body}`), "Mine.\n\nThe story.");
  const claims = claimsIn(body);
  assert.deepEqual([claims.criteria, claims.removal, claims.commit], [criteria, "drop it", SHA]);
  const kinds = (findings) => findings.map(({ check, weight, isPartial }) => [check, weight, isPartial]);
  assert.deepEqual(kinds(claims.findings), kinds(said));
});
