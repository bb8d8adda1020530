import { messageOf } from "../../base/stop.ts";
import { diskOutage, Held } from "../../core/attempt/outage.ts";
import type { Outcome } from "../../core/attempt/outcome.ts";
import { AWAITING_ANSWER, hasLabel } from "../../core/backlog/labels.ts";
import * as parks from "../../core/wording/parks.ts";
import { Refused } from "../ports/forge.ts";
import { BranchGone } from "../ports/git.ts";
import { WorkspaceError } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";
import { whereabouts } from "../workspace/kept.ts";
import { park, type ParkTools } from "./conclude.ts";
import { Withdrawn } from "./withdrawal.ts";
import type { Assignment } from "./work.ts";

/** Wraps the work on one issue: its answer is taken, and what is wrong with it alone ends only it. */
export async function handle(
  tools: ParkTools & Tools<"emit">,
  assignment: Assignment,
  steps: () => Promise<Outcome>,
): Promise<Outcome> {
  const { issue, workspace } = assignment;
  const work = async (): Promise<Outcome> => {
    if (hasLabel(issue, AWAITING_ANSWER)) await tools.forge.change(issue, { remove: [AWAITING_ANSWER] });
    return await steps();
  };
  try {
    return await work().catch((error) => survive(tools, assignment, error));
  } catch (error) {
    if (!workspace.exists) throw error;
    tools.emit({ kind: "step_ended", issue, outcome: { kind: "interrupted", ...whereabouts(tools, workspace) } });
    throw error;
  } finally {
    await tools.sandbox.release(workspace.place);
  }
}

/** Any other refusal, such as for a token without the right, would fail every issue, and ends the shift. */
async function survive(tools: ParkTools, assignment: Assignment, error: unknown): Promise<Outcome> {
  if (error instanceof Withdrawn) {
    const { workspace } = assignment;
    // Whoever called it off may have had a reason that the agent has yet to read.
    if (workspace.exists) workspace.memorize({ claim: undefined });
    return { kind: "withdrawn", why: error.message, ...workspace.exists && whereabouts(tools, workspace) };
  }
  const outage = error instanceof Held ? error.outage : diskOutage(messageOf(error));
  if (outage) return { kind: "held", outage };
  if (error instanceof BranchGone) return { kind: "overtaken" };
  if (error instanceof WorkspaceError) return await park(tools, assignment, parks.brokenWorkspace(error.message));
  if (!(error instanceof Refused) || error.why === "other") throw error;
  if (error.why === "gone") return { kind: "gone", why: error.message };
  return await park(tools, assignment, parks.refusedByGitHub(error.message));
}
