/** The trees that a proof runs the gate on besides the commit: mixes of the base's files and the commit's. */
import { posix } from "node:path";
import { AGENT_INSTRUCTIONS } from "../../trust/signs.ts";
import { type Change, type ChangedFile, changesBehaviour, testEdits, type Version } from "./change.ts";
import { withGatePart } from "./gate_parts.ts";
import { joinTests, moduleDeclarations, splitTests } from "./inline_tests.ts";
import { isTestPath, SOURCE } from "./roles.ts";
import { SKIPS } from "./skips.ts";
import { namesIn } from "./source_lines.ts";

/** A file that git has already, new text, or no file. */
export type Content = Pick<Version, "mode" | "id"> | { mode: string; text: string } | undefined;

/** The base's tree, with these files in place of its own. */
export type Mix = ReadonlyMap<string, Content>;

/** The change's tests on the base's code. Undefined if no run of them could show anything. */
export function newTestsOnOldCode(change: Change): Mix | undefined {
  const hasNewTests = change.some(({ tests, after }) => tests && after);
  const hasMore = change.some(({ role, isCodeChanged }) => isCodeChanged || role === "docs");
  if (!hasNewTests || !hasMore) return undefined;
  const needsModules = change.some(({ path, before, role, tests }) =>
    path.endsWith(".rs") && role === "code" && !before && tests
  );
  // A test of a document fails without that document's edit, which says nothing of the code beside it.
  const tested = new Set(changesBehaviour(change) ? testEdits(change).flatMap(({ after }) => namesIn(after)) : []);
  const isTestedDocument = ({ role, path }: ChangedFile): boolean =>
    role === "docs" && tested.has(posix.basename(path));
  return mix(change, (file) => {
    if (file.role === "test" || file.role === "build" || isTestedDocument(file)) return file.after;
    const modules = needsModules && file.path.endsWith(".rs") ? newModules(file) : [];
    if (!file.tests && modules.length === 0 && !(needsModules && isNewRust(file))) return file.before;
    return withTests(file.path, file.before, file.after, modules);
  });
}

const isNewRust = ({ path, before }: ChangedFile): boolean => path.endsWith(".rs") && !before;

function newModules({ path, before, after }: ChangedFile): string[] {
  const [old, now] = [before, after].map((version) => moduleDeclarations(splitTests(path, version?.text ?? "").code));
  const nameOf = (line: string): string => line.split(" ").at(-1)!;
  return now!.filter((line) => !old!.map(nameOf).includes(nameOf(line)));
}

/** The base with the commit's build files. If this is red too, the new tests are not why the other mix is. */
export function oldCodeOnNewBuild(change: Change): Mix {
  const added = change.filter(({ before }) => !before);
  const names = added.every(({ isCodeChanged }) => !isCodeChanged)
    ? added.filter(({ tests }) => tests).map(({ path }) => posix.parse(path).name)
    : [];
  // Lines that only enter the new test files in the gate would fail without those files.
  const entersTests = ({ gate }: ChangedFile): boolean =>
    !!gate?.added.length && gate.added.every((line) => names.some((name) => line.includes(name)));
  return mix(
    change,
    (file) => file.role !== "build" ? file.before : entersTests(file) ? withOldGate(file) : file.after,
  );
}

/** The base's tests and gate on the commit's code. Undefined if the change cannot have weakened either. */
export function oldTestsOnNewCode(change: Change): Mix | undefined {
  const mayWeaken = change.some(({ tests, before, steersTests }) =>
    steersTests || (tests && (before || tests.added.some((line) => SKIPS.test(line))))
  );
  if (!mayWeaken) return undefined;
  return mix(change, (file) => {
    const { path, role, tests, before, after } = file;
    if (role === "test") return before;
    // A file that is gone takes its own tests with it, and the count of tests shows that.
    return tests && after ? withTests(path, after, before) : withOldGate(file);
  });
}

function withOldGate({ path, gate, before, after }: ChangedFile): Content {
  if (!gate) return after;
  if (before?.text === undefined || after?.text === undefined) return before ?? (isProject(path) ? after : undefined);
  return { mode: after.mode, text: withGatePart(path, after.text, before.text) };
}

/** Spoils the base's test files, so that a gate which heeds any of them fails. */
export function spoiledTests(basePaths: readonly string[]): Mix | undefined {
  const paths = basePaths.filter((path) => isTestPath(path) && SOURCE.test(path));
  const spoiled = { mode: "100755", text: ")( This file is spoiled on purpose, and the gate should fail.\n" };
  return paths.length > 0 ? new Map(paths.map((path) => [path, spoiled])) : undefined;
}

/** A new package of a monorepo comes with a manifest of its own, which weakens nothing that was there. */
const isProject = (path: string): boolean => path.includes("/");

/** The commit's files without its author's voice: no commit messages, and no new instructions for agents. */
export function forReview(change: Change): Mix {
  return mix(change, ({ path, before, after }) => AGENT_INSTRUCTIONS.test(path) ? before : after);
}

function withTests(path: string, code?: Version, tests?: Version, modules: string[] = []): Content {
  const [kept, taken] = [splitTests(path, code?.text ?? ""), splitTests(path, tests?.text ?? "")];
  return { mode: (code ?? tests)!.mode, text: joinTests(kept.code, [...modules, taken.tests].join("\n")) };
}

function mix(change: Change, contentOf: (file: ChangedFile) => Content): Mix {
  return new Map(change.map((file) => [file.path, contentOf(file)]));
}
