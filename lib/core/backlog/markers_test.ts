import assert from "node:assert/strict";
import * as fc from "fast-check";
import { aComment, VIEWER } from "../../../tests/fixtures.ts";
import { hostile } from "../../../tests/trust/hostile.ts";
import { parkComment, questionComment } from "../wording/posts.ts";
import { isOurs, lastPark, marker, PARKED, readMarker } from "./markers.ts";

const SECRETS = { values: [], paths: [] };
const read = (body, kind = "repair") => readMarker(aComment(body, 1), kind, VIEWER);

Deno.test("a marker reads back, with CRLF too, but not once it is quoted in a reply", () => {
  const text = marker("repair", { to: "abc" });
  assert.deepEqual(read(`Words\r\n\r\n${text}\r\n`), { to: "abc" });
  assert.deepEqual([read(`> ${text}`), isOurs(aComment(`> ${text}\n\nBlue`, 1), VIEWER)], [undefined, false]);
});

Deno.test("no text of an agent's forges a marker or a park's category", async () => {
  const piece = fc.constantFrom(marker("repair"), "\n", "\r", "```", "<!--", "-->", " ", "Park: budget", "`", "<pre>");
  await fc.assert(fc.property(fc.array(piece).map((pieces) => pieces.join("")), (text) => {
    assert.equal(read(questionComment({ summary: text, title: "" }, SECRETS)), undefined);
    const body = parkComment({ category: "blocked", what: "What", todo: "Do", quote: text }, SECRETS);
    assert.equal(lastPark([aComment(body, 1)], VIEWER).category, "blocked");
  }));
});

Deno.test("unfinished markers of ten times GitHub's limit are read without backtracking", () => {
  for (const unit of ["<!-- polako:repair a=b", " a=b=c", "<!-- polako:repair a=b\n", "\n"]) {
    const body = `<!-- polako:repair${hostile(unit)}`;
    assert.deepEqual([read(body), isOurs(aComment(body, 1), VIEWER)], [undefined, false]);
    assert.equal(lastPark([aComment(PARKED + body, 1)], VIEWER).category, "unknown");
  }
});

Deno.test("any text is read as a marker's fields or as none", async () => {
  const piece = fc.constantFrom("<!-- polako:repair", " -->", " a=b", "=", " ", "\n", "\r", PARKED, "Park: ", "\ud800");
  const property = fc.property(fc.array(piece).map((pieces) => pieces.join("")), (body) => {
    const fields = read(body);
    assert.ok(Object.values(fields ?? {}).every((value) => typeof value === "string"));
    if (fields) assert.ok(isOurs(aComment(body, 1), VIEWER));
    assert.equal(lastPark([aComment(body, 1)], VIEWER) !== undefined, body.startsWith(PARKED));
  });
  await fc.assert(property, { numRuns: 1_000 });
});
