import { count } from "../../../base/text/words.ts";
import { type Change, changesBehaviour, testEdits } from "../change/change.ts";
import { type Finding, findingsOf, listed } from "../finding.ts";
import { failedIn } from "../../project/test_report.ts";
import { casesAmong, type Evidence, type GateRun, shownName } from "./evidence.ts";

const found = findingsOf("fails_without");

const ADD_A_TEST =
  "Add a test that fails without your change and passes with it, and make sure that the gate runs it. " +
  "See it fail, with the base's version of the code put back for a moment. " +
  "If behaviour is unchanged, set `refactor` in your verdict instead.";

/** Whether the change's tests are red on the base's code. What cannot be told is a gap, and never a pass. */
export function failsWithout(evidence: Evidence): Finding {
  const { newTests } = evidence;
  // The reviewer can tell from this whether they fail for the right reason.
  return { ...judge(evidence), ...newTests?.outcome === "failed" && { output: newTests.tail } };
}

function judge(evidence: Evidence): Finding {
  const { newTests, control, base, change } = evidence;
  if (base?.outcome === "failed" && !change.some(({ tests, gate }) => tests ?? gate)) {
    const names = base.tests.names.failed.map(shownName);
    if (names.length > 0) return found.holds(`Without the change, ${failing(names, base)}.`);
    return found.gap("It mends a gate that fails on the base, whose output names no failed test.");
  }
  if (!newTests || newTests.outcome === "passed") return nothingFails(evidence);
  if (newTests.outcome === "no_setup") return unknown("setup fails on the base's code");

  const own = ownFailures(evidence, newTests);
  if (own.length > 0) return found.holds(`Without the change, ${failing(own, newTests)}.`);
  if (control?.outcome !== "passed") return unknown("the base's code fails even without the change's tests");

  const { tests } = newTests;
  if (newTests.outcome === "timed_out") return found.holds("Without the change, its tests do not end.");
  if (tests.doesNotLoad) {
    const files = testEdits(evidence.change).filter(({ added }) => added.length > 0).map(({ path }) => path);
    const where = files.length > 0 ? ` in ${listed(files)}` : "";
    return found.holds(`Without the change, its tests${where} do not compile or import.`);
  }
  if (tests.names.failed.length > 0) {
    return found.holds(`Without the change, ${failing(tests.names.failed.map(shownName), newTests)}.`);
  }
  if (failedIn(tests) > 0) {
    return found.holds(`Without the change, ${count(failedIn(tests), "test fails", "tests fail")}.`);
  }
  // This runner would have said so if a test had failed. It may have been a linter.
  if (evidence.commit.tests.ran === "some") {
    return unknown("the gate fails on the base's code, but reports no failed test");
  }
  return found.holds("Without the change, the gate fails on its tests. Its output does not say which.");
}

/** The tests that failed in a run, and that the change wrote or edited. */
export function ownFailures({ change, cases }: Pick<Evidence, "change" | "cases">, { tests }: GateRun): string[] {
  const written = cases.filter(({ kind }) => kind === "new" || kind === "edited");
  const declared = casesAmong(written, tests.names.failed).map(({ name }) => name);
  if (declared.length > 0) return declared;
  const added = testEdits(change).flatMap(({ added }) => added).join("\n");
  return tests.names.failed.filter((name) => ["'", '"', "`"].some((quote) => added.includes(quote + name + quote)));
}

function failing(names: readonly string[], { tests }: GateRun): string {
  const verb = new Set(names).size === 1 ? "fails" : "fail";
  return `${listed(names)} ${verb}${tests.hasFailedAssertion ? ", with a failed assertion" : " when run"}`;
}

function unknown(why: string): Finding {
  return found.gap(`It is unknown whether a test fails without the change, because ${why}.`);
}

function nothingFails({ change, newTests, project, isRefactor, removal, oldTests }: Evidence): Finding {
  if (!changesBehaviour(change)) return found.gap(withoutBehaviour(change));
  const entangled = change.filter(({ hasEntangledTests }) => hasEntangledTests).map(({ path }) => path);
  if (entangled.length > 0) return unknown(`the tests in ${listed(entangled)} cannot be taken apart from the code`);
  if (isRefactor) return found.gap("It is declared a refactor, and no test can show that behaviour is unchanged.");
  if (removal && oldTests?.outcome === "failed") {
    return found.gap("It removes behaviour, and no test shows what is left.");
  }
  if (project === "untested") return found.gap("The project has no tests, so nothing checked what the change does.");
  const why = newTests ? "its tests pass on the base's code too" : "it adds none";
  return found.gap(`No test fails without the change: ${why}.`, { mend: ADD_A_TEST });
}

function withoutBehaviour(change: Change): string {
  if (change.length === 0) return "It changes no file.";
  if (change.some(({ isCodeChanged, role, gate }) => isCodeChanged || (role === "build" && !gate))) {
    return "It changes no source code, and no test fails without it.";
  }
  return change.some(({ tests, gate }) => tests ?? gate)
    ? "It changes tests and no code, so nothing shows that they can fail."
    : "It changes only docs or comments, which no test checked.";
}
