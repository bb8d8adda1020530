/** Changes and runs, made by hand, for the unit tests of the proof. */
import { caseEdits } from "../lib/core/proof/change/case_edits.ts";
import { describeChange } from "../lib/core/proof/change/change.ts";
import { testReader } from "../lib/core/project/test_report.ts";

/** Each file is a pair of its old and its new text, where null is no file. */
export function aChange(files) {
  const version = (text) => text === null ? undefined : { mode: "100644", id: text, bytes: text.length, text };
  const length = (text) => text?.split("\n").length ?? 0;
  const changes = Object.entries(files).map(([path, [before, after]]) => (
    { path, before: version(before), after: version(after), lines: { added: length(after), removed: length(before) } }
  ));
  return describeChange(changes, new Set());
}

export function readTests(output) {
  const reader = testReader();
  output.split("\n").forEach(reader.line);
  return reader.report();
}

export const aRun = (outcome, output = "") => ({ outcome, tests: readTests(output), ms: 1, tail: output });

/** A run as `node --test` reports it. A name that starts with `!` failed, and one with `-` was skipped. */
export function aTapRun(...names) {
  const amount = (mark) => names.filter((name) => name.startsWith(mark)).length;
  const rows = names.map((name) =>
    name[0] === "!" ? `not ok 1 - ${name.slice(1)}` : `ok 1 - ${name.replace(/^-(.*)/, "$1 # SKIP")}`
  );
  const [fail, skipped] = [amount("!"), amount("-")];
  const totals = [`# pass ${names.length - fail - skipped}`, `# fail ${fail}`, `# skipped ${skipped}`];
  return aRun(fail > 0 ? "failed" : "passed", [...rows, ...totals].join("\n"));
}

export function anEvidence(files, runs) {
  const change = aChange(files);
  return { change, cases: caseEdits(change), project: "tested", isRefactor: false, control: runs.base, ...runs };
}

/** A JavaScript test with these lines in it. */
export const aTest = (name, ...lines) => `test("${name}", () => {\n${lines.map((it) => `  ${it};\n`).join("")}});\n`;
