import { allToTheirEnd } from "../../base/system/turns.ts";
import { caseEdits } from "../../core/proof/change/case_edits.ts";
import { type Change, changesBehaviour } from "../../core/proof/change/change.ts";
import {
  type Mix,
  newTestsOnOldCode,
  oldCodeOnNewBuild,
  oldTestsOnNewCode,
  spoiledTests,
} from "../../core/proof/change/mixes.ts";
import type { Narrowed } from "../../core/proof/change/narrow_gate.ts";
import { isTestPath, SOURCE } from "../../core/proof/change/roles.ts";
import type { Evidence, GateRun } from "../../core/proof/checks/evidence.ts";
import { ownFailures } from "../../core/proof/checks/fails_without.ts";
import type { TRIAL_NAMES } from "../../core/wording/activities.ts";
import type { Objects } from "../ports/objects.ts";

/** Which of a proof's runs it is. */
export type Trial = keyof typeof TRIAL_NAMES;

/** Runs the gate on a commit, unless its tree has been tried. `again` asks for a second run, and `gate` for another command. */
export type RunGate = (
  trial: Trial,
  commit: string,
  options: { limit?: number; again?: "if red"; gate?: string },
) => Promise<GateRun>;

export interface Subject extends Pick<Evidence, "change" | "commit" | "isRefactor" | "removal"> {
  base: string;
  head: string;
  /** Its tests may fail as they are, so a change with no test of its own may be what mends them. */
  mayBeRed: boolean;
  narrowed: Narrowed;
}

/** Tests can hang without the change. Several runs may share the cores, so the limit is generous. */
const limitFor = (ms: number): number => 30_000 + 4 * ms;

/** Makes the first run of each mix, for a commit whose gate is still running and is expected to take `ms`. */
export async function tryMixes(
  objects: Objects,
  runGate: RunGate,
  subject: Pick<Subject, "base" | "head" | "change" | "narrowed">,
  ms: number,
): Promise<void> {
  const { base, change, narrowed } = subject;
  const limit = limitFor(ms);
  const run = async (trial: keyof Narrowed, mix?: Mix): Promise<unknown> =>
    mix && runGate(trial, await objects.mix(base, mix), { limit, gate: narrowed[trial] });
  const forNew = newTestsOnOldCode(change);
  await allToTheirEnd([
    forNew && narrowed["new tests"] && passAlone(runGate, subject, limit),
    run("new tests", forNew),
    run("old tests", oldTestsOnNewCode(change)),
  ]);
}

/** Tests that need what another file's tests have left fail on any code when they run alone. */
async function passAlone(
  runGate: RunGate,
  { head, narrowed }: Pick<Subject, "head" | "narrowed">,
  limit: number,
): Promise<boolean> {
  return (await runGate("alone", head, { limit, gate: narrowed["new tests"] })).outcome === "passed";
}

/** Makes the runs that can change a green commit's grade, side by side. */
export async function gatherEvidence(objects: Objects, runGate: RunGate, subject: Subject): Promise<Evidence> {
  const { change, base, commit } = subject;
  const cases = caseEdits(change);
  const limit = limitFor(commit.ms);

  /** A test can fail once under load, so a failure that nothing explains has to happen twice. `isEnough` judges a narrowed run. */
  const tryMix = async (
    trial: Trial,
    mix: Mix,
    isExplained: (run: GateRun) => boolean,
    isEnough: (run: GateRun) => boolean | Promise<boolean> = isExplained,
  ): Promise<GateRun> => {
    const mixed = await objects.mix(base, mix);
    const gate = subject.narrowed[trial as keyof Narrowed];
    const partial = gate ? await runGate(trial, mixed, { limit, gate }) : undefined;
    if (partial && await isEnough(partial)) return { ...partial, isPartial: true };
    const run = await runGate(trial, mixed, { limit });
    const isDecided = run.outcome === "passed" || run.outcome === "timed_out" || isExplained(run);
    return isDecided ? run : await runGate(trial, mixed, { limit, again: "if red" });
  };
  const doesNotLoad = ({ tests }: GateRun): boolean => tests.doesNotLoad;
  const holds = ({ outcome, tests }: GateRun): boolean => outcome === "passed" && tests.ran === "some";
  const isOwn = (run: GateRun): boolean => ownFailures({ change, cases }, run).length > 0;
  const showsIt = (run: GateRun): boolean => isOwn(run) || doesNotLoad(run);
  const showsItAlone = async (run: GateRun): Promise<boolean> =>
    run.outcome === "failed" && showsIt(run) && await passAlone(runGate, subject, limit);

  const [forNew, forOld] = [newTestsOnOldCode(change), oldTestsOnNewCode(change)];
  const touchesTests = change.some(({ tests, gate }) => tests ?? gate);
  const runs = [
    touchesTests || subject.mayBeRed ? runGate("base", base, {}) : undefined,
    forNew && tryMix("new tests", forNew, showsIt, showsItAlone),
    forOld && tryMix("old tests", forOld, doesNotLoad, holds),
  ] as const;
  await allToTheirEnd(runs);
  const [onBase, newTests, oldTests] = await Promise.all(runs);

  const needsControl = newTests && newTests.outcome !== "passed" && !isOwn(newTests);
  const hasNewBuild = change.some(({ role }) => role === "build");
  const control = needsControl && hasNewBuild
    ? await tryMix("control", oldCodeOnNewBuild(change), doesNotLoad)
    : onBase;
  // A gate that has just failed on the new tests, and that counts the old ones, has shown what it heeds.
  const isShown = newTests?.outcome === "failed" && commit.tests.counts;
  const isDeaf = !isShown && onBase?.outcome === "passed" && await hasGoneDeaf(objects, runGate, subject);
  const project = await projectOf(objects, subject);
  return { ...subject, cases, project, base: onBase, newTests, oldTests, control, isDeaf };
}

/** Whether a change to the gate keeps it from failing on the old tests, however that is spelled. */
async function hasGoneDeaf(
  objects: Objects,
  runGate: RunGate,
  { change, base, head, commit }: Subject,
): Promise<boolean> {
  const isSteered = change.some(({ gate, steersTests, before }) => gate || (steersTests && before));
  // Where tests have moved, the gate rightly follows them.
  const spoiled = isSteered && !change.some(({ tests, after }) => tests && !after) &&
    spoiledTests(await objects.paths(base));
  if (!spoiled) return false;
  const outcomeOn = async (start: string): Promise<GateRun["outcome"]> =>
    (await runGate("spoiled tests", await objects.mix(start, spoiled), { limit: limitFor(commit.ms) })).outcome;
  return await outcomeOn(head) === "passed" && await outcomeOn(base) === "failed";
}

async function projectOf(objects: Objects, { change, commit, head }: Subject): Promise<Evidence["project"]> {
  if (commit.tests.ran === "some" || change.some(({ tests }) => tests)) return "tested";
  if (!matters(change, commit)) return "unknown";
  const paths = await objects.paths(head);
  if (paths.some(isTestPath)) return "tested";
  const sources = paths.filter((path) => SOURCE.test(path));
  if (sources.length === 0) return "unknown";
  const hasInlineTests = sources.some((path) => path.endsWith(".rs")) &&
    (await objects.holding(head, ["#[test]"])).length;
  return hasInlineTests ? "tested" : "untested";
}

const matters = (change: Change, { tests }: GateRun): boolean => changesBehaviour(change) || tests.ran === "none";
