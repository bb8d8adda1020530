import {
  type Assessment,
  type Claim,
  type Green,
  greenOf,
  judge,
  type Shortfall,
  verdictIn,
} from "../../core/attempt/judge.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import { failedGate } from "../../core/wording/brief.ts";
import { rescueMessage } from "../../core/wording/commits.ts";
import * as parks from "../../core/wording/parks.ts";
import type { AgentTools } from "../agent/converse.ts";
import { gateBase, type GateTools } from "../workspace/base.ts";
import { runCommand, withServices } from "../workspace/command.ts";
import { withPreparedClone } from "../workspace/fresh_clone.ts";
import { agentTurn, type Retry } from "./agent_turn.ts";
import type { Work } from "./work.ts";

export type AttemptTools = GateTools & AgentTools;

/** What came of one stay in the workspace. `gated` is missing if the gate has yet to run. */
interface Round {
  assessment: Assessment;
  gated?: CommandResult;
}

/** Makes attempts, each with its setup, agent, gate and teardown, until one is green or there is no hope of it. */
export async function attempt(tools: AttemptTools, work: Work): Promise<Green | Shortfall> {
  const { issue, gate, workspace } = work;
  let used = 0;
  // Work that is there already goes straight to the gate.
  if (work.claim) memorizeClaim(work, work.claim);
  let round: Round = work.claim
    ? { assessment: { kind: "gate", claim: work.claim } }
    : await inWorkspace(tools, work, ++used);
  while (true) {
    const { assessment, gated } = round;
    if (assessment.kind !== "gate") return assessment;
    if (!gate) return greenOf(assessment.claim, work.head);

    const result = gated ?? await gateAfresh(tools, work, gate);
    tools.emit({ kind: "gate_finished", issue, commit: work.head, result });
    if (result.ok) return greenOf(assessment.claim, work.head, result);
    workspace.memorize({ claim: undefined });

    const isLast = used >= work.attempts;
    // Under --red-base the issue may be the very fix, so it gets all of its attempts first.
    const redBase = isLast || !tools.settings.redBase ? await blameBase(tools, work, result) : undefined;
    const park = redBase ?? assessment.ifRed;
    if (park) return { kind: "park", park };
    if (isLast) return { kind: "red", park: parks.withOutput(parks.gateRed(result.command, used, result.how), result) };

    tools.emit({ kind: "retrying", issue, attempt: used + 1, of: work.attempts, output: result.tail });
    const retry = { brief: failedGate(result, gated ? "workspace" : "fresh clone"), tail: result.tail };
    round = await inWorkspace(tools, work, ++used, retry);
  }
}

/** Setup and the agent, then the gate too if the workspace still holds nothing but the commit and what setup made. */
async function inWorkspace(tools: AttemptTools, work: Work, number: number, retry?: Retry): Promise<Round> {
  const { workspace, gate } = work;
  const { setup } = tools.commands;
  const parked = (park: parks.Park): Round => ({ assessment: { kind: "park", park } });
  const steps = async (): Promise<Round> => {
    const prepared = setup ? await runOnHead(tools, work, "setup", setup) : undefined;
    if (prepared && !prepared.ok) return parked(await blameBase(tools, work, prepared) ?? parks.stepFailed(prepared));
    workspace.markPrepared();
    const assessment = await consultAgent(tools, work, number, retry);
    if (assessment.kind !== "gate") return { assessment };
    memorizeClaim(work, assessment.claim);
    if (!gate || await workspace.hasIgnoredChanges()) return { assessment };
    return { assessment, gated: await runOnHead(tools, work, "gate", gate) };
  };
  await workspace.equip(work.head);
  return await withServices(tools, work, steps, (servicesUp) => parked(parks.stepFailed(servicesUp)));
}

/** Lets the agent work, collects its commits, and assesses the two together. */
async function consultAgent(tools: AttemptTools, work: Work, number: number, retry?: Retry): Promise<Assessment> {
  const { issue, workspace } = work;
  const { ending, runs } = await agentTurn(tools, work, number, retry);
  const { head, rescued } = await workspace.collect(work.head, rescueMessage(issue.number));
  work.head = head;
  const denied = [...new Set(runs.flatMap(({ seen }) => [...seen.denied]))];
  const assessment = judge({ ending, rescued, denied, moved: await work.hasMoved(head) });
  if (assessment.kind === "park" && assessment.park.quote) {
    assessment.park.detail ??= tools.sandbox.hint(assessment.park.quote);
  }
  tools.emit({ kind: "attempt_assessed", issue, verdict: verdictIn(assessment) });
  return assessment;
}

function memorizeClaim({ workspace, head }: Work, claim: Claim): void {
  workspace.memorize({ claim: { ...claim, head } });
}

/** Runs setup or the gate on the workspace's commit, and leaves the tracked files as that commit has them. */
function runOnHead(tools: GateTools, work: Work, name: "setup" | "gate", command: string): Promise<CommandResult> {
  const run = (): Promise<CommandResult> => tools.gates.inTurn(() => runCommand(tools, work, name, command));
  return work.workspace.disposably(work.head, name === "setup" ? "keep" : "clean", run);
}

/**
 * A gate that passes thanks to an ignored file proves nothing of what is pushed, so it gets a fresh clone of the commit.
 * There it may be setup that fails: the result has the name.
 */
function gateAfresh(tools: GateTools, { id, head, base }: Work, gate: string): Promise<CommandResult> {
  const clone = { name: `_gate-${id}`, commit: head, base, id };
  return tools.gates.inTurn(() =>
    withPreparedClone(tools, clone, (context) => runCommand(tools, context, "gate", gate))
  );
}

/** The park for a failure that the base has too. */
async function blameBase(tools: GateTools, work: Work, result: CommandResult): Promise<parks.Park | undefined> {
  const failure = await gateBase(tools, work.base, work.gate);
  return failure && parks.withOutput(parks.baseRed(failure.command, work.base.name), result);
}
