import { areAllReplayed, leftoverDefect } from "../../core/attempt/defects.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import type { Scan } from "../../core/trust/diff_review.ts";
import { type Defect, defective, redGate, type Setback } from "../../core/wording/setbacks.ts";
import type { Git } from "../ports/git.ts";
import type { Tools } from "../tools.ts";
import type { GateTools } from "../workspace/base.ts";
import { runCommand } from "../workspace/command.ts";
import { withPreparedClone } from "../workspace/fresh_clone.ts";
import type { Work } from "./work.ts";

export interface Checked {
  scan: Scan;
  /** The gate's result, or that of the command that failed before it. */
  gated?: CommandResult;
  /** Why the commit goes back to the agent, if it does. */
  setback?: Setback;
}

/** Scans the work's head, and gates it in a clone that the agent never touched. */
export async function checkHead(tools: GateTools & Tools<"secrets">, work: Work): Promise<Checked> {
  const { git, secrets, emit } = tools;
  const { issue, head, base, gate, workspace, published } = work;
  await workspace.refuseSubmoduleWork(head);
  const scan = await git.scan({ base: base.commit, head, published: [base.commit, ...published] }, secrets.values);
  const defect = await defectOf(git, work, scan);
  if (defect) return { scan, setback: defective(defect) };
  if (!gate) return { scan };

  // What passes thanks to anything that is not committed proves nothing of what is pushed. Setup may fail here too.
  const clone = { name: `_gate-${work.id}`, commit: head, base, id: work.id, signal: work.signal };
  const gated = await tools.gates.inTurn(() =>
    withPreparedClone(tools, clone, (context) => runCommand(tools, context, "gate", gate))
  );
  emit({ kind: "gate_finished", issue, commit: head, result: gated });
  return { scan, gated, setback: gated.ok ? undefined : redGate(gated) };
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
