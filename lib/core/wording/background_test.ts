import assert from "node:assert/strict";
import { anIssue, aPolicy, aSnapshot, at } from "../../../tests/fixtures.ts";
import { referencesOf } from "../backlog/related.ts";
import { backgroundSection } from "./background.ts";

Deno.test("related issues come within a size limit and the trust rules, and the brief names what is left out", () => {
  const issue = anIssue(1, { parent: 2, body: "See #1, #3, #4, #5, #6, #7, #8 and acme/lib#9." });
  const snapshot = aSnapshot({ issues: [issue] });
  const item = (number, more) => ({ ...anIssue(number), kind: "issue", state: "open", comments: [], ...more });
  const found = [
    item(3, { body: "POISON", events: [{ kind: "edited", by: "stranger", at: at(1) }] }),
    ...[2, 4, 5, 6].map((number) => item(number, { body: "long ".repeat(10_000) })),
    item(7, { body: "SHORT" }),
  ];
  const references = referencesOf(issue, snapshot, aPolicy());
  const text = backgroundSection(
    issue,
    { references, found, images: { attached: 0, leftOut: 1 } },
    snapshot,
    aPolicy(),
  );
  assert.ok(text.length < 41_000 && text.includes("SHORT") && !text.includes("POISON"));
  assert.deepEqual(text.match(/^- .*?:/gm), ["- #3:", "- #6:", "- #8:", "- acme/lib#9:", "- 1 image:"]);
});
