import { clip } from "../../../base/text/words.ts";
import type { CaseEdit } from "../change/case_edits.ts";
import { type Edit, gateEdits, testEdits } from "../change/change.ts";
import { isSubstantial } from "../change/source_lines.ts";
import { type Finding, findingsOf, listed } from "../finding.ts";
import { casesAmong, type Evidence, shownName } from "./evidence.ts";
import { removedChecks } from "./removed_checks.ts";

const found = findingsOf("old_tests");

const PUT_IT_BACK =
  "Put the check back and make it pass. If the issue asks for this behaviour to go, quote its words " +
  "in your verdict's `removal`.";
const MAX_SHOWN = 24;

/**
 * Whether the base's tests and gate pass on the commit's code. A real change of behaviour rightly changes old tests, so
 * a failure is for a person to judge, unless the check was only taken away.
 */
export function oldTestsHold(evidence: Evidence): Finding | undefined {
  const { oldTests, base, change } = evidence;
  if (!oldTests) return undefined;
  if (oldTests.outcome === "passed") {
    const what = gateEdits(change).length > 0 ? "tests and gate" : "tests";
    return found.holds(`The base's ${what} still pass on the new code.`);
  }
  if (oldTests.outcome === "no_setup") {
    return found.gap("It is unknown whether the base's tests still pass, because setup fails with them.");
  }
  const failedBefore = new Set(base?.tests.names.failed.map(shownName));
  const failing = oldTests.tests.names.failed.map(shownName).filter((name) => !failedBefore.has(name));
  if (base?.outcome !== "passed" && failing.length === 0) {
    return found.gap("The gate fails on the base too, so nothing shows that the old tests still hold.");
  }

  const edits = testEdits(change).filter(({ before }) => before !== "");
  const broken = casesAmong(evidence.cases.filter(({ kind }) => kind !== "new"), failing);
  const removed = removedChecks(evidence, broken, oldTests);
  if (removed.length > 0) return removal(evidence, removed);

  const touched = broken.filter(({ kind }) => kind !== "same");
  const moved = touched.length > 0 ? touched : [...edits, ...gateEdits(change)];
  const names = broken.length > 0 ? broken.map(({ name }) => name) : failing;
  const how = names.length > 0
    ? `, in ${listed(names)}`
    : oldTests.tests.doesNotLoad
    ? ", and do not compile or load"
    : "";
  return found.gap(
    `Old expectations moved: the base's tests fail on the new code${how}. Only a person can tell whether that is right.`,
    { diff: diffOf(moved) },
  );
}

function removal({ removal, oldTests }: Evidence, removed: readonly (CaseEdit | Edit)[]): Finding {
  const what = listed(removed.map((it) => "name" in it ? it.name : it.path));
  const diff = diffOf(removed);
  return removal
    ? found.gap(`It removes a check that now fails, in ${what}. The author quotes the issue: "${removal}"`, { diff })
    : found.doubt(`A check that now fails was removed, with none in its place, in ${what}.`, {
      diff,
      output: oldTests?.tail,
      mend: PUT_IT_BACK,
    });
}

/** The old expectations and the new, without the lines that they share. */
function diffOf(edits: readonly (CaseEdit | Edit)[]): string | undefined {
  const rows = edits.filter(({ removed, added }) => removed.length + added.length > 0).flatMap((edit) => {
    const marked = (mark: string, lines: string[]): string[] =>
      lines.filter(isSubstantial).slice(0, MAX_SHOWN / 4).map((line) => `${mark} ${clip(line, 160)}`);
    const title = "name" in edit ? `${edit.path}: ${edit.name}` : edit.path;
    return [`@@ ${clip(title, 160)} @@`, ...marked("-", edit.removed), ...marked("+", edit.added)];
  });
  return [...rows.slice(0, MAX_SHOWN), ...rows.length > MAX_SHOWN ? ["…"] : []].join("\n") || undefined;
}
