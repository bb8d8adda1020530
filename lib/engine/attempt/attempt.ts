import type { Verdict } from "../../core/runs/verdict.ts";
import { styled } from "../../base/terminal.ts";
import * as parks from "../../core/wording/parks.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { lines } from "../../base/text/paragraphs.ts";
import { lastLines } from "../../base/text/tail.ts";
import { shortSha } from "../../base/text/words.ts";
import { agentTurn, type Retry } from "./agent_turn.ts";
import { gateBase, inThrowaway } from "./base.ts";
import { failedGate } from "../../core/wording/brief.ts";
import { type CommandResult, runCommand, sayQuoted, whoIs, withServices } from "./command.ts";
import { type Claim, judge, type Ruling, verdictIn } from "./judge.ts";
import { memorize } from "./memo.ts";
import { ranNoTests } from "../../core/runs/no_tests.ts";
import { equip } from "./prepare.ts";
import type { Work } from "./work.ts";

export interface Green extends Claim {
  kind: "green";
  head: string;
  /** A gate ran tests on it. */
  proven: boolean;
}

/** Every way not to be green. */
export type Shortfall =
  | { kind: "question" | "already_done" | "unmoved"; verdict: Verdict }
  | { kind: "park"; park: parks.Park }
  /** The gate is red, and the attempts are used up. */
  | { kind: "red"; park: parks.Park };

/** What came of one stay in the workspace. `gated` is missing if the gate has yet to run. */
interface Round {
  ruling: Ruling;
  gated?: CommandResult;
}

/** Makes attempts, each with its setup, agent, gate and teardown, until one is green or there is no hope of it. */
export async function attempt(shift: Shift, work: Work): Promise<Green | Shortfall> {
  let used = 0;
  let round = work.claim ? roundFor(work, work.claim) : await inWorkspace(shift, work, ++used);
  while (true) {
    const { ruling, gated } = round;
    if (ruling.kind !== "gate") return ruling;
    if (!work.gate) return { kind: "green", ...ruling.claim, head: work.head, proven: false };

    const result = gated ?? await gateAfresh(shift, work, work.gate);
    noteGate(shift, work, result);
    if (result.ok) {
      const proven = !ranNoTests(result.tail);
      const draft = ruling.claim.draft ?? (proven ? undefined : "the gate ran no test");
      return { kind: "green", verdict: ruling.claim.verdict, draft, head: work.head, proven };
    }
    memorize(work.workspace, { claim: undefined });

    const isLast = used >= work.attempts;
    // Under --red-base the issue may be the very fix, so it gets all of its attempts first.
    const redBase = isLast || !shift.settings.redBase ? await blameBase(shift, work, result) : undefined;
    const park = redBase ?? ruling.ifRed;
    if (park) return { kind: "park", park };
    if (isLast) return { kind: "red", park: withOutput(parks.gateRed(result.command, used, result.how), result) };

    sayQuoted(shift.log, lastLines(result.tail, 3));
    shift.log.say(`${whoIs(work)} attempt ${used + 1} of ${work.attempts}, with that failure in its brief`);
    const retry = { brief: failedGate(result, gated ? "workspace" : "fresh clone"), tail: result.tail };
    round = await inWorkspace(shift, work, ++used, retry);
  }
}

/** Work that is there already goes straight to the gate. */
function roundFor(work: Work, claim: Claim): Round {
  memorizeClaim(work, claim);
  return { ruling: { kind: "gate", claim } };
}

/** Setup and the agent, then the gate too if the workspace still holds nothing but the commit and what setup made. */
async function inWorkspace(shift: Shift, work: Work, number: number, retry?: Retry): Promise<Round> {
  const { workspace, gate } = work;
  const { setup } = shift.commands;
  const parked = (park: parks.Park): Round => ({ ruling: { kind: "park", park } });
  const steps = async (): Promise<Round> => {
    const prepared = setup ? await runOnHead(shift, work, "setup", setup) : undefined;
    if (prepared && !prepared.ok) return parked(await blameBase(shift, work, prepared) ?? stepFailed(prepared));
    workspace.markPrepared();
    const ruling = await consultAgent(shift, work, number, retry);
    if (ruling.kind !== "gate") return { ruling };
    memorizeClaim(work, ruling.claim);
    if (!gate || await workspace.hasIgnoredChanges()) return { ruling };
    return { ruling, gated: await runOnHead(shift, work, "gate", gate) };
  };
  await equip(shift, workspace, work.head);
  return await withServices(shift, work, steps, (servicesUp) => parked(stepFailed(servicesUp)));
}

/** Lets the agent work, collects its commits, and rules on the two together. */
async function consultAgent(shift: Shift, work: Work, number: number, retry?: Retry): Promise<Ruling> {
  const entry = shift.ledger.of(work.issue);
  entry.attempts++;
  const { ending, runs } = await agentTurn(shift, work, number, retry);
  const { head, rescued } = await work.workspace.collect(work.head, rescueMessage(work.issue.number));
  work.head = head;
  const denied = [...new Set(runs.flatMap(({ seen }) => [...seen.denied]))];
  const ruling = judge({ ending, rescued, denied, moved: await work.hasMoved(head) });
  if (ruling.kind === "park" && ruling.park.quote) ruling.park.detail ??= shift.sandbox.hint(ruling.park.quote);
  entry.decisions.push(...verdictIn(ruling)?.decisions ?? []);
  return ruling;
}

export function rescueMessage(issue: number): string {
  return `Keep uncommitted work${issue > 0 ? ` on #${issue}` : ""}`;
}

function memorizeClaim({ workspace, head }: Work, claim: Claim): void {
  memorize(workspace, { claim: { ...claim, head } });
}

/** Runs setup or the gate on the workspace's commit, and leaves the tracked files as that commit has them. */
function runOnHead(shift: Shift, work: Work, name: "setup" | "gate", command: string): Promise<CommandResult> {
  const run = (): Promise<CommandResult> => shift.gateTurn(() => runCommand(shift, work, name, command));
  return work.workspace.disposably(work.head, name === "setup" ? "keep" : "clean", run);
}

/**
 * A gate that passes thanks to an ignored file proves nothing of what is pushed, so it gets a fresh clone of the commit.
 * There it may be setup that fails: the result has the name.
 */
function gateAfresh(shift: Shift, work: Work, gate: string): Promise<CommandResult> {
  const where = { commit: work.head, base: work.base, setup: shift.commands.setup, id: work.id };
  return shift.gateTurn(() =>
    inThrowaway(shift, `_gate-${work.id}`, where, (site) => runCommand(shift, site, "gate", gate))
  );
}

/** Tells the terminal and the last run's record how the gate did. */
function noteGate({ log }: Shift, work: Work, { name, ok, how, hint, ms }: CommandResult): void {
  const last = work.runs.at(-1);
  if (last) last.fields.gate = ok ? "passed" : "failed";
  const outcome = ok ? styled("green", "passed") : styled("red", how);
  log.say([`${whoIs(work)} ${name} `, outcome, ` on ${shortSha(work.head)} (${formatDuration(ms)})`]);
  if (hint) log.warn(hint);
}

/** The park for a failure that the base has too. */
async function blameBase(shift: Shift, work: Work, result: CommandResult): Promise<parks.Park | undefined> {
  const failure = await gateBase(shift, work.base, work.gate);
  return failure && withOutput(parks.baseRed(failure.command, work.base.name), result);
}

function stepFailed(result: CommandResult): parks.Park {
  return withOutput(parks.stepFailed(result.name, result.command, result.how), result);
}

function withOutput(park: parks.Park, { tail, hint }: CommandResult): parks.Park {
  return { ...park, detail: lines(lastLines(tail, 12), hint) };
}
