import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { cyclesOf } from "../lib/backlog/graph.ts";

const ROOT = join(import.meta.dirname, "..");

function filesIn(folder) {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(`${folder}/${name}`) : name.endsWith(".ts") ? [`${folder}/${name}`] : []
  );
}

const read = (file) => Deno.readTextFileSync(join(ROOT, file));
const SOURCE = ["main.ts", ...filesIn("verbs"), ...filesIn("lib")].filter((file) => !file.endsWith("_test.ts"));
const code = (file) => read(file).replace(/^\s*(\/\/|\/?\*).*$/gm, "");

/** What a file loads when it runs. An import of types alone loads nothing. */
function importsOf(file) {
  const found = code(file).matchAll(/^(?:import|export) (?!type )[^;]*? from "([^"]+)"|\bimport\("([^"]+)"\)/gm);
  return [...found].map(([, fixed, lazy]) => fixed ?? lazy)
    .map((name) => name.startsWith(".") ? relative(ROOT, join(ROOT, dirname(file), name)) : name);
}

const GRAPH = new Map(SOURCE.map((file) => [file, importsOf(file)]));

function reachable(...files) {
  const all = new Set(files);
  for (const file of all) for (const next of GRAPH.get(file) ?? []) all.add(next);
  return [...all];
}

const PURE = [
  /^lib\/(backlog|text|trust)\//,
  /^lib\/agent\/(ending|events|grants|invocation|meter|next_run|verdict)/,
  /^lib\/attempt\/(brief|facts|infer|judge|no_tests|repair_note|task)/,
  /^lib\/batch\/(admission|plan|clashes|issue_lines|results|terms|upkeep)/,
  /^lib\/app\/(spec|progress)/,
  /^lib\/intake\/(brief|footer|proposals|roadmap|missing)/,
  /^lib\/github\/(address|fields|reply|retry)/,
  /^lib\/report\/(parks|posts|needs_you)/,
];

Deno.test("imports run one way, from main.ts through verbs/ to lib/, and in no circle", () => {
  const level = (file) => ["main.ts", "verbs/", "lib/"].findIndex((start) => file.startsWith(start));
  for (const [file, imports] of GRAPH) {
    for (const name of imports.filter((name) => name.endsWith(".ts"))) {
      assert.ok(level(name) === 2 || level(name) > level(file), `${file} imports ${name}`);
    }
  }
  assert.deepEqual(cyclesOf(GRAPH), []);
});

Deno.test("a decision reaches no process, file, clock or terminal, however indirectly", () => {
  const pure = SOURCE.filter((file) => PURE.some((pattern) => pattern.test(file)));
  assert.ok(pure.length > 40);
  for (const file of pure) {
    const impure = reachable(file).filter((other) =>
      GRAPH.has(other) && /\bDeno\.|Date\.now|setTimeout|console\./.test(code(other))
    );
    assert.deepEqual(impure, [], file);
  }
});

Deno.test("gh, git and other children are each started in one place, and only an entrypoint exits", () => {
  const using = (pattern) => SOURCE.filter((file) => pattern.test(code(file))).sort();
  // The reaper outlives polako, and the filing stage keeps its terminal.
  assert.deepEqual(using(/new Deno\.Command/), [
    "lib/confine/reaper.ts",
    "lib/intake/narrow.ts",
    "lib/system/process.ts",
  ]);
  assert.deepEqual(using(/argv: \["gh"/), ["lib/github/gh.ts"]);
  assert.deepEqual(using(/argv: \["git"/), ["lib/git/git.ts"]);
  assert.deepEqual(using(/Deno\.exit\(/), ["lib/cli/entry.ts", "lib/system/interrupt.ts"]);
});

Deno.test("the program holds a token, so it loads no package but the two that stand in for the standard library", () => {
  const packages = [...GRAPH.values()].flat().filter((name) => !/^node:|\.(ts|md)$/.test(name));
  assert.deepEqual([...new Set(packages)].sort(), ["jsonc-parser", "modern-tar"]);
});

Deno.test("no exported value is dead", () => {
  const texts = new Map([...SOURCE, ...filesIn("scripts")].map((file) => [file, code(file)]));
  const dead = SOURCE.flatMap((file) =>
    [...texts.get(file).matchAll(/^export (?:async )?(?:function\*?|const|class) (\w+)/gm)].map(([, name]) => name)
      .filter((name) => [...texts.values()].join("\n").split(new RegExp(`\\b${name}\\b`)).length <= 2)
      .map((name) => `${file}: ${name}`)
  );
  assert.deepEqual(dead, []);
});

Deno.test("each rule in CLAUDE.md has a test that is named for it", () => {
  const tests = [...filesIn("lib"), ...filesIn("tests")].map(read).join("\n");
  const rules = [...read("CLAUDE.md").matchAll(/^(\d+)\. \*\*/gm)].map(([, number]) => number);
  assert.equal(rules.length, 18);
  assert.deepEqual(rules.filter((number) => !new RegExp(`["\`]rules? (\\d+(, | and ))*${number}\\b`).test(tests)), []);
});
