import { areAllReplayed, leftoverDefect } from "../../core/attempt/defects.ts";
import type { Scan } from "../../core/trust/diff_review.ts";
import { type Defect, defective, redGate, type Setback } from "../../core/wording/setbacks.ts";
import type { Git } from "../ports/git.ts";
import { findJunk } from "../proof/junk.ts";
import { readChange } from "../proof/read_change.ts";
import type { Tools } from "../tools.ts";
import type { GateTools } from "../workspace/base.ts";
import { gateTwice } from "../workspace/gate.ts";
import type { Passed } from "./grade.ts";
import type { Work } from "./work.ts";

export interface Checked extends Passed {
  scan: Scan;
  /** Why the commit goes back to the agent, if it does. */
  setback?: Setback;
}

const FLAKY = "The gate is flaky: it failed once on this commit, and then passed.";

/** Scans the work's head, and gates it in a clone that the agent never touched. */
export async function checkHead(tools: GateTools & Tools<"secrets">, work: Work): Promise<Checked> {
  const { git, secrets, emit } = tools;
  const { issue, head, base, gate, workspace, published } = work;
  await workspace.refuseSubmoduleWork(head);
  // A pull request's base may have moved on since its branch left it.
  const from = { ...base, commit: published.length > 0 && await git.mergeBase(base.commit, head) || base.commit };
  const [scan, change] = await Promise.all([
    git.scan({ base: base.commit, head, published: [base.commit, ...published] }, secrets.values),
    readChange(git.objects, from.commit, head, gate),
  ]);
  const read = { scan, from, change, flags: scan.flags };
  const defect = await defectOf(git, work, scan) ?? await junkIn(git, work, read);
  if (defect) return { ...read, setback: defective(defect) };
  if (!gate) return read;

  // What passes thanks to anything that is not committed proves nothing of what is pushed. Setup may fail here too.
  const clone = { name: `_gate-${work.id}`, commit: head, base, id: work.id, signal: work.signal };
  const { result: gated, isFlaky } = await gateTwice(tools, clone, gate);
  emit({ kind: "gate_finished", issue, commit: head, result: gated });
  const flags = [...read.flags, ...isFlaky ? [FLAKY] : []];
  return { ...read, flags, gated, setback: gated.ok ? undefined : redGate(gated) };
}

async function defectOf(
  git: Git,
  { head, base, theirs, conflicts = [], published }: Work,
  scan: Scan,
): Promise<Defect | undefined> {
  if (theirs && !await git.contains(head, theirs.tip)) {
    const [dropped, added] = await Promise.all([
      git.commits({ head: theirs.tip, published: [head, theirs.from] }),
      git.commits({ head, published: [theirs.tip] }),
    ]);
    if (!areAllReplayed(dropped, added)) return { kind: "dropped_commits", tip: theirs.tip };
  }
  const [before] = published;
  const defect = leftoverDefect(scan, undefined, conflicts);
  if (!defect || !before) return defect;
  return leftoverDefect(scan, await git.scan({ base: base.commit, head: before, published }, []), conflicts);
}

/** What is public already is not this work's doing. */
async function junkIn(
  { objects }: Git,
  { head, published: [before], issueBrief }: Work,
  { from, change }: Passed,
): Promise<Defect | undefined> {
  const junk = await findJunk(objects, { base: from.commit, head, files: change, issueText: issueBrief });
  const known = junk.length > 0 && before ? await objects.paths(before) : [];
  const paths = junk.filter((path) => !known.some((it) => it.startsWith(path)));
  return paths.length > 0 ? { kind: "junk", paths } : undefined;
}
