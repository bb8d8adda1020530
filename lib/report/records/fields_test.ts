import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fieldReader } from "./fields.ts";

const PATHS = ["a", "b", "t.in"];
const key = fc.constantFrom("a", "b", "c", "t", "in", "t.in", "a|b", "__proto__", "1");
const scalar = fc.oneof(
  fc.string({ maxLength: 3 }),
  fc.string({ unit: "binary", maxLength: 2 }),
  fc.double(),
  fc.nat(),
  fc.constantFrom(null, true, []),
);
const object = fc.dictionary(
  key,
  fc.oneof(scalar, scalar, fc.dictionary(key, fc.oneof(scalar, fc.dictionary(key, scalar)))),
);

Deno.test("a learned layout reads every line, whole or damaged, as JSON.parse does", async () => {
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(2),
    fc.constantFrom("", "0", "-", ".", "e", '"', "\\", ",", "}", "{", "\t", "x"),
  );
  await fc.assert(
    fc.property(object, fc.array(damage, { minLength: 20, maxLength: 40 }), (example, damages) => {
      const whole = JSON.stringify(example);
      const [learning, parsing] = [fieldReader(PATHS, 1), fieldReader(PATHS, Infinity)];
      const damaged = damages.map(([at, cut, put]) =>
        whole.slice(0, at % whole.length) + put + whole.slice(at % whole.length + cut)
      );
      for (const line of [whole, whole, ...damaged]) {
        assert.deepEqual([...learning(line) ?? ["torn"]], parsing(line) ?? ["torn"], line);
      }
    }),
    { numRuns: 150 },
  );
});

Deno.test("lines of a learned layout are not parsed", () => {
  const read = fieldReader(PATHS, 1);
  read(`{"a":"x","c":{"m":{"n":1}},"t":{"in":1},"b":2}`);
  const parse = JSON.parse;
  JSON.parse = () => assert.fail("parsed");
  try {
    assert.deepEqual(read(`{"a":"y","c":{"k":{},"l":{"n":null}},"t":{"in":-1.5e3},"b":0}`), ["y", 0, -1500]);
  } finally {
    JSON.parse = parse;
  }
});
