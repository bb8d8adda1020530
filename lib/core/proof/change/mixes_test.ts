import assert from "node:assert/strict";
import { aChange } from "../../../../tests/proof_fixtures.ts";
import { scriptsOf } from "./gate_scripts.ts";
import { splitTests } from "./inline_tests.ts";
import { newTestsOnOldCode, oldCodeOnNewBuild, oldTestsOnNewCode } from "./mixes.ts";
import { roleOf } from "./roles.ts";
import { testCases } from "./test_cases.ts";

const texts = (mix) => mix && Object.fromEntries([...mix].map(([path, content]) => [path, content?.text ?? null]));

Deno.test("a file's role follows from its path, and a script that the gate runs holds tests", () => {
  const roles = {
    test: "tests/__init__.py a_test.go src/a.spec.ts src/__mocks__/fs.js src/test-utils.ts x/testdata/go.mod t/a.t " +
      "src/test/java/A.java App.Tests/A.cs src/a.snap check.sh ci/run.py scripts/lint.sh tools/all",
    build: "package.json web/yarn.lock Makefile jest.config.js Cargo.toml requirements-dev.txt CMakeLists.txt " +
      "jest.unit.config.js .proverc .eslintignore tsconfig.json",
    docs: "README.md docs/conf.py LICENSE",
    code: "src/latest.js contest.py src/inspect.rb lib.rs data.json src/main.js scripts/release.sh",
  };
  const scripts = scriptsOf(
    "CI=1 ./check.sh && python3 -u ci/run.py src/main.js; npm test",
    new Map([
      [
        "package.json",
        '{ "scripts": { "pretest": "make check", "test": "node src/main.js; tools/all", "ship": "scripts/release.sh" } }',
      ],
      ["Makefile", "check: lint\r\nlint:\r\n\t@sh scripts/lint.sh\r\n"],
    ]),
  );
  for (const [role, paths] of Object.entries(roles)) {
    for (const path of paths.split(" ")) assert.equal(roleOf(path, scripts), role, path);
  }
});

Deno.test("the new tests come with their fixtures and dependencies, and the old ones with their gate", () => {
  const manifest = (test, dependencies) => JSON.stringify({ scripts: { test }, dependencies });
  const change = aChange({
    "a.js": ["old", "new"],
    "a.test.js": ["old test", "read('sample.csv')"],
    "sample.csv": [null, "1"],
    "package.json": [manifest("all", {}), manifest("some", { x: "1" })],
  });
  assert.deepEqual(Object.values(texts(newTestsOnOldCode(change))).slice(0, 3), ["old", "read('sample.csv')", "1"]);
  const old = Object.values(texts(oldTestsOnNewCode(change)));
  assert.deepEqual(old.slice(0, 3), ["new", "old test", null]);
  assert.deepEqual(JSON.parse(old[3]), JSON.parse(manifest("all", { x: "1" })));

  const cargo = aChange({
    "Cargo.toml": ["[package]\nv = 1\n", "[package]\nv = 2\nautotests = false\n[lib]\ntest = false\n"],
  });
  assert.equal(texts(oldTestsOnNewCode(cargo))["Cargo.toml"].trim(), "[package]\nv = 2");
});

Deno.test("a helper module and an edited sample go with the tests", () => {
  const change = aChange({
    "src/lib.rs": ["fn a() {}", "fn b() {}\n#[cfg(test)]\nmod util;"],
    "src/util.rs": [null, "fn one() {}"],
    "tests/a.rs": [null, 'read("in.json", "en.json")'],
    "examples/in.json": ["1", "2"],
    "locales/en.json": ["1", "2"],
  });
  assert.deepEqual(change.map(({ role }) => role), ["code", "test", "test", "test", "code"]);
});

Deno.test("a test of a document proves that document, and not the code beside it", () => {
  const documents = { "README.md": ["old", "new"], "docs/a.md": ["old", "new"] };
  const files = { ...documents, "a.test.js": [null, 'assert.match(read("./README.md"), /new/)'] };
  const kept = (more) => Object.values(texts(newTestsOnOldCode(aChange({ ...files, ...more })))).slice(0, 2);
  assert.deepEqual(kept({}), ["old", "old"]);
  assert.deepEqual(kept({ "a.js": ["old()", "new()"] }), ["new", "old"]);
});

Deno.test("the control leaves out the lines that only enter a new test file in the gate", () => {
  const control = (line) =>
    texts(oldCodeOnNewBuild(aChange({ "Makefile": ["test:", `test:\n\t${line}`], "tests/high.c": [null, "a();"] })));
  assert.equal(control("cc tests/high.c").Makefile, "test:");
  assert.match(control("cc -Werror a.c").Makefile, /Werror/);
});

Deno.test("no run is made that cannot change the grade", () => {
  const runs = (files) => [newTestsOnOldCode, oldTestsOnNewCode].map((mix) => mix(aChange(files)) !== undefined);
  const code = { "a.js": ["old", "new"] };
  assert.deepEqual(runs(code), [false, false]);
  assert.deepEqual(runs({ ...code, "package.json": ['{ "version": "1" }', '{ "version": "2" }'] }), [false, false]);
  assert.deepEqual(runs({ ...code, "a.test.js": [null, "check()"] }), [true, false]);
  assert.deepEqual(runs({ ...code, "a.test.js": [null, "it.only('a')"] }), [true, true]);
  assert.deepEqual(runs({ ...code, "a.test.js": ["a()", null] }), [false, true]);
  assert.deepEqual(runs({ "a.test.js": [null, "check()"] }), [false, false]);
});

Deno.test("tests inside a source file are taken out, whatever braces its literals hold", () => {
  const tests =
    `/// Tests\n#[cfg(unix)]\n#[cfg(test)]\nmod tests {\n    // }\n    const A: &str = r#"}"\n}"#;\n    fn f<'a>(_: &'a str) -> char { '}' }\n}`;
  const nested = "impl A {\n    #[cfg(test)]\n    fn peek() {}\n}\n";
  for (const ending of ["\n", "\r\n"]) {
    const source = `#[cfg(test)]\nuse a::{b, c};\nfn one() {}\n${tests}\n${nested}`.replaceAll("\n", ending);
    const parts = Object.values(splitTests("lib.rs", source)).map((text) => text.replaceAll("\r", "").trim());
    assert.deepEqual(parts, [
      `fn one() {}\n\n${nested}`.trim(),
      `#[cfg(test)]\nuse a::{b, c};\n${tests}`,
      "#[cfg(test)]\n    fn peek() {}",
    ]);
  }
  assert.equal(splitTests("a.zig", 'fn a() void {}\ntest "a" {\n  a();\n}\n').tests, 'test "a" {\n  a();\n}\n');
  assert.equal(splitTests("a.ts", "a();\nif (import.meta.vitest) {\n  it('}', a);\n}\nb();").code, "a();\n\nb();");
});

Deno.test("a new Rust module's tests are compiled on the base, without its code", () => {
  const tests = "#[test]\nfn works() {}\n";
  const change = aChange({
    "src/lib.rs": ["fn a() {}", "pub mod b;\nfn a() { b::b() }"],
    "src/b.rs": [null, `fn b() {}\n${tests}`],
  });
  assert.deepEqual(texts(newTestsOnOldCode(change)), { "src/lib.rs": "fn a() {}\n\npub mod b;\n", "src/b.rs": tests });
});

Deno.test("a test's name is found in each framework's way of declaring it", () => {
  const sources = [
    "it.skip('x', () => {\n  a();\n});",
    'it "x" do\n  a\nend',
    "#[tokio::test]\nasync fn x() {\n    a();\n}",
    "@Test\npublic void x() {\n  a();\n}",
    "[Fact]\npublic void x()\n{\n  a();\n}",
    "TEST_F(Suite, x) {\n  a();\n}",
  ];
  for (const source of sources) {
    const [{ name, lines }, ...more] = testCases(`helper();\n${source}\nfunction other() {\n  b();\n}`);
    assert.deepEqual([name, more, lines.some((it) => /^a/.test(it)), lines.includes("b();")], ["x", [], true, false]);
  }
  const names = testCases("class T:\n  @skip\n  def test_a(self):\n    a()\nfunc TestB(t *testing.T) {}").map((it) =>
    it.name
  );
  assert.deepEqual(names, ["test_a", "TestB"]);
});
