import { mergeAll } from "../../engine/attempt/compose.ts";
import { park } from "../../engine/attempt/conclude.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { type Branch, gateCommit, mergesOf } from "../batch/integrate.ts";
import { CONFIG_FILE } from "../../config/settings.ts";
import { doChore } from "../drain/chores.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { editPull } from "../../adapters/github/write_pulls.ts";
import { type Shift, syncBase } from "../shift/shift.ts";
import { codeSpan } from "../../base/text/code_span.ts";
import { numbers } from "../../base/text/words.ts";
import { pushLanding } from "./score.ts";
import { SPEC_FILE } from "./spec.ts";

/** They judge the work, so no work may change them. */
const OWNERS_FILES = [SPEC_FILE, CONFIG_FILE];

/** The landing branch's next commit. */
interface Combined {
  head: string;
  taken: Branch[];
  /** Why each of the others stays out. */
  refused: Map<number, string>;
}

/**
 * Merges green branches into the landing branch, blockers first, and returns their issues. It is gated before the push,
 * so it is never red.
 */
export async function land(shift: Shift, snapshot: Snapshot, green: readonly Branch[]): Promise<number[]> {
  const branches = withTheirBlockers(green);
  if (branches.length === 0) return [];
  await shift.origin.fetchWithHistory(branches.map(({ pull }) => pull.branch));
  const landing = await syncBase(shift);
  const { head, taken, refused } = await combine(shift, landing, branches);
  // GitHub calls a pull request merged when its own base holds its head.
  for (const { pull } of taken) {
    if (pull.base !== landing.name) await editPull(shift.client, pull, { base: landing.name });
  }
  if (taken.length > 0) {
    const isPushed = await pushLanding(shift, landing, head);
    if (!isPushed) return await land(shift, snapshot, green);
    shift.log.say(`Landed ${numbers(taken.map(({ issue }) => issue))} on ${landing.name}.`);
  }
  for (const { issue, pull } of taken) {
    await doChore(shift, snapshot, {
      kind: "close",
      issue: snapshot.issues.get(issue)!,
      pull,
      reason: `#${pull.number} landed`,
    });
  }
  for (const [issue, why] of refused) {
    const what = `#${branches.find((branch) => branch.issue === issue)!.pull.number} did not land: ${why}.`;
    await park(shift, snapshot.issues.get(issue)!, {
      category: "not_landed",
      what,
      todo: "Fix or close that pull request",
    });
  }
  return taken.map(({ issue }) => issue);
}

/** A branch holds its blockers' commits, so it is only as green as they are. */
function withTheirBlockers(branches: readonly Branch[]): Branch[] {
  const kept = new Map<number, Branch>();
  for (const branch of branches) {
    if (branch.parents.every((parent) => kept.has(parent))) kept.set(branch.issue, branch);
  }
  return [...kept.values()];
}

async function combine(shift: Shift, landing: Base, branches: readonly Branch[]): Promise<Combined> {
  const refused = new Map<number, string>();
  for (const { issue, pull } of branches) {
    const why = await whyOutOfBounds(shift, landing.commit, pull.head);
    if (why) refused.set(issue, why);
  }
  const merged = await mergeMost(
    shift,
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
async function mergeMost(shift: Shift, landing: Base, branches: Branch[]): Promise<Combined> {
  const whole = await tryTogether(shift, landing, branches);
  if ("head" in whole) return { head: whole.head, taken: branches, refused: new Map() };
  const result: Combined = { head: landing.commit, taken: [], refused: new Map() };
  for (const branch of branches) {
    if (!withTheirBlockers([...result.taken, branch]).includes(branch)) continue;
    // A lone branch has just been tried.
    const next = branches.length === 1
      ? whole
      : await tryTogether(shift, { ...landing, commit: result.head }, [branch]);
    if ("why" in next) result.refused.set(branch.issue, next.why);
    else {
      result.head = next.head;
      result.taken.push(branch);
    }
  }
  return result;
}

async function whyOutOfBounds({ checkout }: Shift, from: string, head: string): Promise<string | undefined> {
  const edited = (await checkout.changedPaths(from, head)).find((path) => OWNERS_FILES.includes(path));
  return edited && `it edits ${codeSpan(edited)}`;
}

async function tryTogether(
  shift: Shift,
  onto: Base,
  branches: readonly Branch[],
): Promise<{ head: string } | { why: string }> {
  if (branches.length === 0) return { head: onto.commit };
  const { head, conflicts } = await mergeAll(shift, "_landing", onto, mergesOf(branches));
  const [files] = conflicts.values();
  if (files) {
    return { why: `it conflicts with ${codeSpan(onto.name)} in ${files.slice(0, 10).map(codeSpan).join(", ")}` };
  }
  // The merge was made in a workspace, so its result is checked as well as its parts.
  const why = await whyOutOfBounds(shift, onto.commit, head);
  if (why) return { why };
  // Every later branch has to pass the gate from here, whatever integrationVerify covers.
  const { verify } = shift.commands;
  for (const gate of new Set([verify, shift.settings.integrationVerify || verify])) {
    const failure = await gateCommit(shift, onto, head, gate);
    if (failure) return { why: `with it, ${codeSpan(failure.command)} ${failure.how} on ${codeSpan(onto.name)}` };
  }
  return { head };
}
