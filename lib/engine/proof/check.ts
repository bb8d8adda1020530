import type { Base } from "../../core/backlog/stack.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import type { Change } from "../../core/proof/change/change.ts";
import { gateRunOf } from "../../core/proof/checks/evidence.ts";
import { sizeNotes } from "../../core/proof/checks/size.ts";
import type { Finding } from "../../core/proof/finding.ts";
import { judgeRuns, NO_GATE } from "../../core/proof/proof.ts";
import type { Tools } from "../tools.ts";
import type { CloneTools } from "../workspace/fresh_clone.ts";
import { gateTree } from "../workspace/gate.ts";
import { gatherEvidence, type RunGate } from "./evidence.ts";

export type CheckTools = CloneTools & Tools<"gates">;

/** A commit whose gate has passed, if it has one. */
export interface Candidate {
  /** Who it is for: an issue's number, or a name such as `_prove`. */
  id: string;
  /** Where the change starts. */
  base: Base;
  head: string;
  change: Change;
  gated?: CommandResult;
  isRefactor?: boolean;
  removal?: string;
  signal?: AbortSignal;
}

/** All the checks that code can make of a change by itself. */
export async function checkChange(tools: CheckTools, candidate: Candidate): Promise<Finding[]> {
  const { id, base, head, change, gated, isRefactor = false, removal, signal } = candidate;
  if (!gated) return [NO_GATE, ...sizeNotes(change)];
  const runGate: RunGate = async (trial, commit, options) => {
    const clone = { name: `_${trial.replace(" ", "-")}-${id}`, commit, base, id, signal };
    return gateRunOf(await gateTree(tools, clone, gated.command, { ...options, name: NAMES[trial] }));
  };
  const subject = {
    base: base.commit,
    head,
    change,
    commit: gateRunOf(gated),
    isRefactor,
    removal,
    mayBeRed: tools.settings.redBase,
  };
  return [...judgeRuns(await gatherEvidence(tools.git.objects, runGate, subject)), ...sizeNotes(change)];
}

const NAMES = {
  "base": "gate on the base",
  "new tests": "new tests on the old code",
  "old tests": "old tests on the new code",
  "control": "old code with the new build files",
};
