/** The trees that a proof runs the gate on besides the commit: mixes of the base's files and the commit's. */
import { AGENT_INSTRUCTIONS } from "../../trust/signs.ts";
import type { Change, ChangedFile, Version } from "./change.ts";
import { withGatePart } from "./gate_parts.ts";
import { joinTests, moduleDeclarations, splitTests } from "./inline_tests.ts";
import { SKIPS } from "./skips.ts";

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
  return mix(change, (file) => {
    if (file.role === "test" || file.role === "build") return file.after;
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
  return mix(change, ({ role, before, after }) => role === "build" ? after : before);
}

/** The base's tests and gate on the commit's code. Undefined if the change cannot have weakened either. */
export function oldTestsOnNewCode(change: Change): Mix | undefined {
  const mayWeaken = change.some(({ tests, before, steersTests }) =>
    steersTests || (tests && (before || tests.added.some((line) => SKIPS.test(line))))
  );
  if (!mayWeaken) return undefined;
  return mix(change, ({ path, role, tests, gate, before, after }) => {
    if (role === "test") return before;
    // A file that is gone takes its own tests with it, and the count of tests shows that.
    if (tests && after) return withTests(path, after, before);
    if (!gate) return after;
    if (before?.text === undefined || after?.text === undefined) return before ?? (isProject(path) ? after : undefined);
    return { mode: after.mode, text: withGatePart(path, after.text, before.text) };
  });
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
