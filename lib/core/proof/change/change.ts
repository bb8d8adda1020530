/** A change, with its tests, its code and what defines its gate told apart. */
import { posix } from "node:path";
import { gatePart } from "./gate_parts.ts";
import { DOC_TEST, moduleDeclarations, splitTests } from "./inline_tests.ts";
import { DEFINES_GATE, type Role, roleOf, SOURCE, TEST_SETUP } from "./roles.ts";
import { codeOf, type Difference, difference, namesIn } from "./source_lines.ts";

/** One version of a file, as git holds it. */
export interface Version {
  mode: string;
  id: string;
  bytes: number;
  /** Missing if it is binary, or too large to read. */
  text?: string;
}

export interface FileChange {
  path: string;
  before?: Version;
  after?: Version;
  /** Missing if it is binary. */
  lines?: { added: number; removed: number };
}

/** The old and the new text of one part of a file. */
export interface Edit extends Difference {
  path: string;
  before: string;
  after: string;
}

export interface ChangedFile extends FileChange {
  role: Role;
  /** What happened to its tests: to all of a test file, or to those inside a source file. */
  tests?: Edit;
  /** What happened to the part that says what the gate runs. */
  gate?: Edit;
  /** Its other part changed: for a source file, more than its comments. */
  isCodeChanged: boolean;
  /** It changes tests that cannot be taken out of its code. */
  hasEntangledTests: boolean;
  /** It can decide which tests run. */
  steersTests: boolean;
}

export type Change = readonly ChangedFile[];

/** `scripts` are those that the gate runs. */
export function describeChange(files: readonly FileChange[], scripts: ReadonlySet<string>): Change {
  const withRoles = files.map((file) => ({ ...file, role: roleOf(file.path, scripts) }));
  const isFixture = fixtureFinder(withRoles);
  return withRoles.map((file) => describeFile(isFixture(file) ? { ...file, role: "test" } : file, scripts));
}

type WithRole = FileChange & { role: Role };

/** Other data that was there before may be read by code that the change leaves alone. */
const SAMPLE = /example|sample|expected|baseline/i;

/** Data that the tests name and the code does not is theirs, wherever it lies. So is a Rust module that only they have. */
function fixtureFinder(files: readonly WithRole[]): (file: WithRole) => boolean {
  const namedBy = (some: readonly WithRole[]): Set<string> =>
    new Set(some.flatMap(({ after }) => namesIn(after?.text ?? "")));
  const sources = files.filter(({ role, path }) => role === "code" && SOURCE.test(path));
  const [inTests, inCode] = [namedBy(files.filter(({ role }) => role === "test")), namedBy(sources)];
  const modules = sources.flatMap(({ path, after }) =>
    moduleDeclarations(splitTests(path, after?.text ?? "").tests).map((line) => line.replace(/.* (\w+);/, "$1"))
      .flatMap((name) => [posix.dirname(path), path.replace(/\.rs$/, "")].map((folder) => `${folder}/${name}.rs`))
  );
  return ({ path, before, role }) => {
    const name = posix.basename(path);
    const isData = role !== "build" && (!before || SAMPLE.test(path)) && !SOURCE.test(path);
    return modules.includes(path) || (isData && sources.length > 0 && inTests.has(name) && !inCode.has(name));
  };
}

function describeFile(file: WithRole, scripts: ReadonlySet<string>): ChangedFile {
  const { path, role } = file;
  const [before, after] = [file.before?.text ?? "", file.after?.text ?? ""];
  const plain = { ...file, isCodeChanged: false, hasEntangledTests: false, steersTests: false };
  if (role === "docs") return plain;
  if (role === "test") {
    return { ...plain, tests: editOf(path, before, after), steersTests: TEST_SETUP.test(path) || scripts.has(path) };
  }
  if (role === "build") {
    const gate = DEFINES_GATE.test(path) ? editOf(path, gatePart(path, before), gatePart(path, after)) : undefined;
    return gate && gate.before !== gate.after ? { ...plain, gate, steersTests: true } : plain;
  }
  const isReadable = [file.before, file.after].every((version) => !version || version.text !== undefined);
  if (!isReadable || !SOURCE.test(path)) return { ...plain, isCodeChanged: true };

  const [old, now] = [splitTests(path, before), splitTests(path, after)];
  const examples = (code: string): string => code.split("\n").filter((line) => DOC_TEST.test(line)).join("\n");
  return {
    ...plain,
    tests: old.tests === now.tests ? undefined : editOf(path, old.tests, now.tests),
    isCodeChanged: file.before?.mode !== file.after?.mode || shapeOf(path, old.code) !== shapeOf(path, now.code),
    hasEntangledTests: old.nested !== now.nested || examples(old.code) !== examples(now.code),
  };
}

/** Code without its comments. In Python the indentation is code, and a docstring is a comment. */
function shapeOf(path: string, code: string): string {
  if (!path.endsWith(".py")) return codeOf(code).join("\n");
  return code.replace(/(:\r?\n|^)\s*r?"""[^]*?"""/g, "$1").split("\n").filter((line) => !/^\s*(?:#|$)/.test(line))
    .join("\n");
}

function editOf(path: string, before: string, after: string): Edit {
  return { path, before, after, ...difference(codeOf(before), codeOf(after)) };
}

export function testEdits(change: Change): Edit[] {
  return change.flatMap(({ tests }) => tests ?? []);
}

export function gateEdits(change: Change): Edit[] {
  return change.flatMap(({ gate }) => gate ?? []);
}

/** Whether it changes what a program does, in a way that a test could show. */
export function changesBehaviour(change: Change): boolean {
  return change.some(({ path, isCodeChanged }) => isCodeChanged && SOURCE.test(path));
}
