import type { Base } from "../../core/backlog/stack.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import type { Change } from "../../core/proof/change/change.ts";
import { type Narrowed, narrowedGates, RUNNER_FILES } from "../../core/proof/change/narrow_gate.ts";
import { gateRunOf } from "../../core/proof/checks/evidence.ts";
import { sizeNotes } from "../../core/proof/checks/size.ts";
import type { Finding } from "../../core/proof/finding.ts";
import { judgeRuns, NO_GATE } from "../../core/proof/proof.ts";
import { TRIAL_NAMES } from "../../core/wording/activities.ts";
import { SLOW } from "../gate_queue.ts";
import type { Tools } from "../tools.ts";
import type { CloneTools } from "../workspace/fresh_clone.ts";
import { gateTree } from "../workspace/gate.ts";
import type { Spares } from "../workspace/spares.ts";
import { gatherEvidence, type RunGate, tryMixes } from "./evidence.ts";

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
  spares?: Spares;
}

/** All the checks that code can make of a change by itself. */
export async function checkChange(tools: CheckTools, candidate: Candidate): Promise<Finding[]> {
  const { base, head, change, gated, isRefactor = false, removal } = candidate;
  if (!gated) return [NO_GATE, ...sizeNotes(change)];
  const runGate = runnerOf(tools, candidate, gated.command);
  const subject = {
    base: base.commit,
    head,
    change,
    commit: gateRunOf(gated),
    isRefactor,
    removal,
    mayBeRed: tools.settings.redBase,
    narrowed: await narrowedFor(tools, candidate, gated.command, gated.ms),
  };
  return [...judgeRuns(await gatherEvidence(tools.git.objects, runGate, subject)), ...sizeNotes(change)];
}

/** Starts on the checks' runs before the gate has passed. `checkChange` finds their results by tree. */
export async function beginChecks(tools: CheckTools, candidate: Candidate, gate: string): Promise<void> {
  const ms = tools.gates.took.gate;
  const { base, head, change } = candidate;
  const subject = { base: base.commit, head, change, narrowed: await narrowedFor(tools, candidate, gate, ms) };
  await tryMixes(tools.git.objects, runnerOf(tools, candidate, gate), subject, ms);
}

/** If the changed tests alone show nothing, the whole gate has to run too. For a quick gate, that would be a loss. */
async function narrowedFor(
  { git }: Tools<"git">,
  { head, change }: Candidate,
  gate: string,
  ms: number,
): Promise<Narrowed> {
  return ms < SLOW.gate ? {} : narrowedGates(gate, await git.objects.texts(head, RUNNER_FILES), change);
}

function runnerOf(tools: CheckTools, { id, base, signal, spares }: Candidate, whole: string): RunGate {
  return async (trial, commit, { gate = whole, ...options }) => {
    const clone = { name: `_${trial.replace(" ", "-")}-${id}`, commit, base, id, signal };
    const inTurn = trial === "alone" ? tools.gates.aloneTurn : undefined;
    return gateRunOf(await gateTree(tools, clone, gate, { ...options, name: TRIAL_NAMES[trial], spares, inTurn }));
  };
}
