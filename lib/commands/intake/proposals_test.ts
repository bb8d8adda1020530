import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { Stop } from "../../base/stop.ts";
import { inFilingOrder } from "./proposals_check.ts";
import { parseDraft, readDraft } from "./proposals_parse.ts";

const item = (id: string, more = {}) => ({ id, title: `Title ${id}`, body: "Body", ...more });
const read = (...proposals: unknown[]) => readDraft({ proposals });
const many = (length: number, more: (n: number) => object) => Array.from({ length }, (_, n) => item(`n${n}`, more(n)));

Deno.test("takes a draft as people and models write it", () => {
  const loose = { id: 1, title: " Two\r\nlines ", body: "a\r\nb", estimate: "s", parent: null, labels: ["ready"] };
  const draft = parseDraft(`\ufeff${JSON.stringify({ proposals: [loose, item("b", { blockedBy: [1, "1"] })] })}\r\n`);
  const first = { id: "1", title: "Two lines", body: "a\nb", estimate: "S", parent: undefined, blockedBy: [] };
  assert.deepEqual([draft.proposals[0], draft.proposals[1]!.blockedBy, draft.ignored], [first, ["1"], ["labels"]]);
});

Deno.test("names what is wrong with a set", () => {
  const cases: [unknown[], RegExp][] = [
    [[{ id: "a", body: "b" }, 7], /Proposal 1 needs text as its "title"[^]*Proposal 2 needs text as its "id"/],
    [[item("a", { estimate: "XL" })], /S, M or L/],
    [[item("a", { blocked_by: ["b"] })], /unknown key "blocked_by". Write blockedBy/],
    [[item("a", { blockedBy: "b" })], /a list of ids/],
    [[item("a"), item("a", { title: "Other" })], /"a" is the id of two/],
    [[item("a"), item("b", { title: "title  A." })], /same title/],
    [[item("a", { title: "x".repeat(257) })], /title of over 256/],
    [[item("a", { body: "x".repeat(60_001) })], /body of over/],
    [[item("a", { parent: "z" })], /unknown id "z"/],
    [[item("a", { blockedBy: ["a"] })], /cycle/],
    [[item("a", { parent: "b" }), item("b", { parent: "a" })], /cycle .* "a", "b"/],
    [[item("e"), item("a", { parent: "e", blockedBy: ["e"] })], /cycle/],
    [[item("e", { blockedBy: ["a"] }), item("a", { parent: "e" })], /cycle/],
    [[item("e"), item("a", { parent: "e", blockedBy: ["b"] }), item("b", { blockedBy: ["e"] })], /cycle/],
    [[item("e"), ...many(101, () => ({ parent: "e" }))], /over 100 sub-issues/],
    [[item("e"), ...many(51, () => ({ blockedBy: ["e"] }))], /over 50 blocking links/],
    [many(9, (n) => n ? { parent: `n${n - 1}` } : {}), /"n8" lies more than 8 levels/],
    [many(1_001, () => ({})), /more than 1000/],
  ];
  for (const [proposals, message] of cases) assert.throws(() => read(...proposals), message);
  assert.throws(() => parseDraft(" \n"), /empty/);
  assert.throws(() => parseDraft("{oops"), /not JSON/);
  assert.throws(() => parseDraft("[]"), /must be an object/);
  assert.throws(() => readDraft({ proposals: [], commit: "main — x" }), /hash of a commit/);
});

Deno.test("any input is refused with a message, or ordered after its parents and blockers", async () => {
  const id = fc.constantFrom(..."abcd");
  const links = fc.record({ parent: id, blockedBy: fc.array(id, { maxLength: 1 }) }, { requiredKeys: [] });
  const linked = fc.tuple(links, links, fc.constant({}), fc.constant({}))
    .map((all) => all.map((more, n) => item("abcd"[n]!, more)));
  const field = fc.constantFrom("id", "title", "body", "estimate", "parent", "blockedBy", "__proto__");
  const junk = fc.array(fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue())));
  let accepted = 0;
  await fc.assert(
    fc.property(fc.oneof(linked, junk), (proposals) => {
      let order;
      try {
        order = inFilingOrder(read(...proposals).proposals);
      } catch (error) {
        return assert.ok(error instanceof Stop, String(error));
      }
      accepted += order.length;
      const seen = new Set<string | undefined>([undefined]);
      for (const { id, parent, blockedBy } of order) {
        assert.ok([parent, ...blockedBy].every((other) => seen.has(other)));
        seen.add(id);
      }
    }),
    { numRuns: 500 },
  );
  assert.ok(accepted > 0);
});

Deno.test("a draft reads the same however it was saved", () => {
  const proposals = [item("a", { title: "Café 登录", body: "One\ntwo" }), item("b", { blockedBy: ["a"] })];
  const indented = JSON.stringify({ proposals }, null, "\t");
  const forms = [
    indented,
    `\ufeff${indented.replaceAll("\n", "\r\n")}\r\n\r\n`,
    indented.replaceAll("\\n", "\\r\\n").replace("é", "\\u00e9"),
    JSON.stringify({ proposals: proposals.map((one) => Object.fromEntries(Object.entries(one).reverse())) }),
    JSON.stringify({ proposals: proposals.map((one) => ({ parent: "", estimate: null, blockedBy: null, ...one })) }),
  ];
  for (const form of forms) assert.deepEqual(parseDraft(form), read(...proposals), form);
});

Deno.test("text that is no draft is refused with a message, hostile text ten times GitHub's limit included", async () => {
  const isRefused = (text: string) => assert.throws(() => parseDraft(text), Stop);
  await fc.assert(fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.json()), isRefused));
  for (const piece of [" ", "[", '{"a":', "\r", "`", "\x1b]"]) {
    const text = `a${hostile(piece)}a`;
    isRefused(hostile(piece));
    isRefused(JSON.stringify({ proposals: [{ id: text, title: text, body: text, [text]: 1 }] }));
  }
});
