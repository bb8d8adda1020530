import { codeSpan } from "../../base/text/code_span.ts";
import { numbers } from "../../base/text/words.ts";
import { CONFIG_FILE } from "../../config/settings.ts";
import { unanswered } from "../../core/backlog/feedback.ts";
import { type Policy, pullOf } from "../../core/backlog/policy.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { type Base, ownStartOf } from "../../core/backlog/stack.ts";
import { whyWithdrawn } from "../../core/schedule/withdrawal.ts";
import * as parks from "../../core/wording/parks.ts";
import { park, type ParkTools } from "../../engine/attempt/conclude.ts";
import { holdsRemoved } from "../../engine/attempt/removed.ts";
import { lookUpAgain } from "../../engine/attempt/withdrawal.ts";
import { doChore } from "../../engine/loop/chores.ts";
import type { Tools } from "../../engine/tools.ts";
import { baseName, syncBase } from "../../engine/workspace/base.ts";
import type { CloneTools } from "../../engine/workspace/fresh_clone.ts";
import { gateCommit, mergesOf, type PullBranch } from "../../engine/workspace/integrate.ts";
import { mergeAll } from "../../engine/workspace/merge.ts";
import type { Log } from "../../report/log.ts";
import { pushLanding } from "./score.ts";
import { SPEC_FILE } from "./spec.ts";

/** They judge the work, so no work may change them. */
const OWNERS_FILES = [SPEC_FILE, CONFIG_FILE];

/** The landing branch's next commit. */
interface Combined {
  head: string;
  taken: PullBranch[];
  /** Why each of the others stays out. */
  refused: Map<number, string>;
}

/** The issues that landed, and why each of those that a person called off did not. */
export interface Landing {
  landed: number[];
  withdrawn: Map<number, string>;
}

/** Merges green branches into the landing branch, blockers first. It is gated before the push, so it is never red. */
export async function land(
  tools: CloneTools & ParkTools,
  log: Log,
  snapshot: Snapshot,
  green: readonly PullBranch[],
  withdrawn = new Map<number, string>(),
): Promise<Landing> {
  const branches = withTheirBlockers(green.filter(({ issue }) => !withdrawn.has(issue)));
  if (branches.length === 0) return { landed: [], withdrawn };
  const before = await tools.git.lastSeen(baseName(tools));
  await tools.git.fetchWithHistory([baseName(tools)]);
  await tools.git.fetchPulls(branches.map(({ pull }) => pull.number));
  const landing = await syncBase(tools);
  const unfit = new Map<number, string>();
  for (const { issue, pull, parents } of branches) {
    const seen = [before, parents.length === 0 ? ownStartOf(pull, snapshot.repo.viewer) : undefined];
    const why = await holdsRemoved(tools.git, pull.head, seen, [landing.commit])
      ? `it holds commits that were removed from ${codeSpan(landing.name)}`
      : await whyOutOfBounds(tools, landing.commit, pull.head);
    if (why) unfit.set(issue, why);
  }
  const { head, taken, refused } = await combine(tools, landing, branches, unfit);
  // The gates took their time, and a person's latest word counts.
  const fresh = await lookUpAgain(tools.forge, snapshot, tools.settings, branches);
  for (const branch of branches) {
    const why = whyWithdrawn(branch, fresh, tools.settings) ??
      whyChanged(branch.pull, pullOf(branch.issue, fresh, tools.settings)!) ??
      whyDisputed(branch.pull, fresh, tools.settings);
    if (why) withdrawn.set(branch.issue, why);
  }
  if (branches.some(({ issue }) => withdrawn.has(issue))) return await land(tools, log, snapshot, green, withdrawn);
  // GitHub calls a pull request merged when its own base holds its head.
  for (const { pull } of taken) {
    if (pull.base !== landing.name) await tools.forge.editPull(pull, { base: landing.name });
  }
  if (taken.length > 0) {
    const isPushed = await pushLanding(tools.git, landing, head);
    if (!isPushed) return await land(tools, log, snapshot, green, withdrawn);
    log.say(`Landed ${numbers(taken.map(({ issue }) => issue))} on ${landing.name}.`);
  }
  for (const branch of [...taken, ...branches.filter(({ issue }) => refused.has(issue))]) {
    const { pull } = branch;
    const [issue, why] = [snapshot.issues.get(branch.issue)!, refused.get(branch.issue)];
    const outcome = why
      ? await park(tools, { issue }, parks.notLanded(pull, why))
      : await doChore(tools, snapshot, { kind: "close", issue, pull, reason: `#${pull.number} landed` });
    tools.emit({ kind: "step_ended", issue, outcome });
  }
  return { landed: taken.map(({ issue }) => issue), withdrawn };
}

function whyDisputed(pull: Pull, snapshot: Snapshot, policy: Policy): string | undefined {
  const feedback = unanswered(pull, snapshot.pullDetails.get(pull.number)!, snapshot, policy);
  return feedback.length > 0 ? `#${pull.number} has feedback to answer` : undefined;
}

function whyChanged(gated: Pull, now: Pull): string | undefined {
  if (now.head !== gated.head) return `someone pushed to #${now.number}`;
  return now.draft ? `#${now.number} was made a draft` : undefined;
}

/** A branch holds its blockers' commits, so it is only as green as they are. */
function withTheirBlockers(branches: readonly PullBranch[]): PullBranch[] {
  const kept = new Map<number, PullBranch>();
  for (const branch of branches) {
    if (branch.parents.every((parent) => kept.has(parent))) kept.set(branch.issue, branch);
  }
  return [...kept.values()];
}

/** `refused` holds the branches that may not land in any case, each with why. */
async function combine(
  tools: CloneTools,
  landing: Base,
  branches: readonly PullBranch[],
  refused: Map<number, string>,
): Promise<Combined> {
  const merged = await mergeMost(
    tools,
    landing,
    withTheirBlockers(branches.filter(({ issue }) => !refused.has(issue))),
  );
  for (const branch of branches) {
    if (merged.taken.includes(branch) || refused.has(branch.issue)) continue;
    refused.set(branch.issue, merged.refused.get(branch.issue) ?? "it is stacked on one that did not");
  }
  return { ...merged, refused };
}

/** All of the branches at once; or if that fails, one by one those that can be. */
async function mergeMost(tools: CloneTools, landing: Base, branches: PullBranch[]): Promise<Combined> {
  const whole = await tryTogether(tools, landing, branches);
  if ("head" in whole) return { head: whole.head, taken: branches, refused: new Map() };
  const result: Combined = { head: landing.commit, taken: [], refused: new Map() };
  for (const branch of branches) {
    if (!withTheirBlockers([...result.taken, branch]).includes(branch)) continue;
    // A lone branch has just been tried.
    const next = branches.length === 1
      ? whole
      : await tryTogether(tools, { ...landing, commit: result.head }, [branch]);
    if ("why" in next) result.refused.set(branch.issue, next.why);
    else {
      result.head = next.head;
      result.taken.push(branch);
    }
  }
  return result;
}

async function whyOutOfBounds({ git }: Tools<"git">, from: string, head: string): Promise<string | undefined> {
  const edited = (await git.changedPaths(from, head)).find((path) => OWNERS_FILES.includes(path));
  return edited && `it edits ${codeSpan(edited)}`;
}

async function tryTogether(
  tools: CloneTools,
  onto: Base,
  branches: readonly PullBranch[],
): Promise<{ head: string } | { why: string }> {
  if (branches.length === 0) return { head: onto.commit };
  const { head, conflicts } = await mergeAll(tools.git, "_landing", onto, mergesOf(branches));
  const [files] = conflicts.values();
  if (files) {
    return { why: `it conflicts with ${codeSpan(onto.name)} in ${files.slice(0, 10).map(codeSpan).join(", ")}` };
  }
  // The merge was made in a workspace, so its result is checked as well as its parts.
  const why = await whyOutOfBounds(tools, onto.commit, head);
  if (why) return { why };
  // Every later branch has to pass the gate from here, whatever integrationVerify covers.
  const { verify } = tools.commands;
  for (const gate of new Set([verify, tools.settings.integrationVerify || verify])) {
    const failure = await gateCommit(tools, onto, head, gate);
    if (failure) return { why: `with it, ${codeSpan(failure.command)} ${failure.how} on ${codeSpan(onto.name)}` };
  }
  return { head };
}
