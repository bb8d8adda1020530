/** Tells a failing check that was taken away from one whose expectation moved. */
import type { CaseEdit } from "../change/case_edits.ts";
import { type Edit, gateEdits, testEdits } from "../change/change.ts";
import { SOURCE } from "../change/roles.ts";
import { SKIPS } from "../change/skips.ts";
import { type Difference, isSubstantial } from "../change/source_lines.ts";
import { casesAmong, type Evidence, type GateRun } from "./evidence.ts";

const skips = ({ added }: Difference): boolean => added.some((line) => SKIPS.test(line));
const addsChecks = ({ added }: Difference): boolean => added.some((line) => isSubstantial(line) && !SKIPS.test(line));
const onlyLoses = (edit: Difference): boolean => edit.removed.some(isSubstantial) && !addsChecks(edit);

/** `run` is the red run of the base's tests on the commit's code, and `broken` the declared tests that failed in it. */
export function removedChecks(evidence: Evidence, broken: readonly CaseEdit[], run: GateRun): (CaseEdit | Edit)[] {
  // A test can expect something new by losing a line, as from a list of known failures. Then it fails on the base.
  const renewed = casesAmong(broken, evidence.newTests?.tests.names.failed ?? []);
  const isShorter = (test: CaseEdit): boolean => test.kind === "gone" || (onlyLoses(test) && !renewed.includes(test));
  const removed = broken.filter((test) =>
    isSilenced(test, evidence, run) || (isShorter(test) && !isReplaced(test.path, evidence))
  );
  if (removed.length > 0 || broken.some(({ kind }) => kind !== "same")) return removed;

  // The output names no test that the change touched, so only whole files can be judged.
  const edits = testEdits(evidence.change).filter(({ before }) => before !== "");
  const isRenewed = expectsNew(evidence) && !testEdits(evidence.change).some(addsChecks);
  if (isRenewed || edits.some(addsChecks)) return [];
  const lost = edits.filter((edit) => isLost(edit, evidence));
  if (lost.length > 0) return lost;
  if (run.tests.doesNotLoad) return [];
  // Where the runner counts its tests, that count shows whether a changed gate leaves any out.
  return gateEdits(evidence.change).filter((edit) => !evidence.commit.tests.counts || onlyLosesWords(edit));
}

/** Whether a file has lost checks, and not only moved them. A fixture that loses a line is an expectation that moved. */
function isLost(edit: Edit, evidence: Evidence): boolean {
  if (skips(edit)) return true;
  const declared = evidence.cases.filter(({ path, kind }) => path === edit.path && kind !== "new");
  if (declared.length > 0) {
    return declared.some((test) => test.kind === "gone" || onlyLoses(test)) && !isReplaced(edit.path, evidence);
  }
  return onlyLoses(edit) && (edit.after === "" ? !expectsNew(evidence) : SOURCE.test(edit.path));
}

/** A test that passes on the base too expects nothing new, so it takes no other's place. */
function expectsNew({ newTests }: Evidence): boolean {
  return newTests !== undefined && newTests.outcome !== "passed";
}

/** Whether new checks stand in the same file, or in the one that its other tests moved to. */
function isReplaced(path: string, evidence: Evidence): boolean {
  const edits = testEdits(evidence.change);
  const isFileGone = edits.some((edit) => edit.path === path && edit.after === "");
  const hasMoved = isFileGone && evidence.cases.some((test) => test.path === path && test.kind !== "gone");
  return expectsNew(evidence) && edits.some((edit) => (edit.path === path || hasMoved) && addsChecks(edit));
}

/** Whether a test is still there, but skipped: by a line of its own, with its suite, or in a file that nothing runs. */
function isSilenced(test: CaseEdit, { commit, change, cases }: Evidence, run: GateRun): boolean {
  const passes = casesAmong([test], commit.tests.names.passed).length > 0;
  const [now, before] = [commit.tests.counts, run.tests.counts];
  const ranFewer = !now || !before || now.skipped > before.skipped || now.passed < before.passed + before.failed;
  if (test.kind !== "same") return skips(test) && (!addsChecks(test) || (!passes && ranFewer));
  const edit = testEdits(change).find(({ path }) => path === test.path)!;
  const isHidden = edit.after === "" && now !== undefined && !cases.some(({ kind }) => kind === "gone");
  return !passes && ranFewer && (skips(edit) || isHidden);
}

/** As when `lint && test` becomes `test`. */
function onlyLosesWords({ removed, added }: Difference): boolean {
  const words = (lines: string[]): Set<string> => new Set(lines.join(" ").match(/[\w.-]+/g));
  return removed.length > 0 && words(added).isSubsetOf(words(removed));
}
