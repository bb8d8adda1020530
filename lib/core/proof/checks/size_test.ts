import assert from "node:assert/strict";
import { aChange } from "../../../../tests/proof_fixtures.ts";
import { newDependencies } from "../change/dependencies.ts";
import { cacheFolders, junkSuspects, sizeNotes } from "./size.ts";

Deno.test("new dependencies are read from each kind of manifest", () => {
  const manifests = {
    "package.json": [
      '{ "dependencies": { "a": "1" } }',
      '{ "dependencies": { "a": "2" }, "devDependencies": { "x": "1" } }',
    ],
    "Cargo.toml": [
      '[dependencies]\na = "1"\n',
      '[package]\nname = "b"\n[dependencies]\na = "1"\nx = { features = ["f"] }\n',
    ],
    "pyproject.toml": [
      '[project]\ndependencies = ["a"]\n',
      '[project]\nname = "b"\ndependencies = [\n  "a",\n  "x[y]>=2",\n]\n',
    ],
    "requirements.txt": ["a==1\n", "# why\r\na==2\r\nx\r\n-r more.txt\r\n"],
    "Gemfile": ["gem 'a'", "gem 'a'\ngem \"x\", '~> 1'"],
  };
  for (const [path, texts] of Object.entries(manifests)) {
    assert.deepEqual(newDependencies(aChange({ [path]: texts })), ["x"], path);
  }
  const go = aChange({ "go.mod": ["", "require (\n\tx.org/x v1.0.0\n\ty.org/y v1.0.0 // indirect\n)"] });
  assert.deepEqual(sizeNotes(go).map(({ weight, text }) => [weight, text]), [["note", "New dependencies: `x.org/x`."]]);
});

Deno.test("logs, dumps and caches may be junk, but not source, lockfiles, pictures, fixtures or what only moved", () => {
  const added = (paths, lines) =>
    Object.fromEntries(paths.split(" ").map((path) => [path, [null, path + "\n".repeat(lines)]]));
  const change = aChange({
    ...added("debug.txt dump.json big.js yarn.lock logo.png testdata/a.log tests/input.csv", 30_000),
    ...added("test/run.log small.csv", 3_000),
    ...added("tiny.log web/node_modules/a/node_modules/b.js tests/__pycache__/a.pyc test/node_modules/a.js", 1),
    "old.csv": ["\n".repeat(30_000), null],
    "moved.csv": [null, "\n".repeat(30_000)],
  });
  assert.deepEqual(junkSuspects(change), ["debug.txt", "dump.json", "test/run.log"]);
  assert.deepEqual(cacheFolders(change), ["web/node_modules/", "tests/__pycache__/"]);
});
