import { paragraphs } from "../../base/text/paragraphs.ts";
import type { Check, Snapshot } from "../../core/backlog/snapshot.ts";
import type { Repair } from "../../core/backlog/steps.ts";
import { checksTask, MAX_LOGS, mostTellingFirst } from "../../core/wording/failed_checks.ts";
import { pullSection, reviewTask } from "../../core/wording/review_brief.ts";
import type { Forge } from "../ports/forge.ts";
import type { Tools } from "../tools.ts";

/** All that a repair is told besides its issue. `first` is what comes before the checks and the feedback. */
export async function repairInstructions(
  { forge, settings }: Tools<"forge" | "settings">,
  snapshot: Snapshot,
  { pull, pending }: Repair,
  first: string | undefined,
): Promise<string> {
  return paragraphs(
    pullSection(pull, pending.feedback, snapshot, settings),
    first,
    pending.failing.length > 0 && await explainChecks(forge, pending.failing),
    reviewTask(pending, snapshot.repo.viewer),
  );
}

async function explainChecks(forge: Forge, failing: readonly Check[]): Promise<string> {
  const explained = mostTellingFirst(failing).map((check, at) => at < MAX_LOGS ? forge.explainCheck(check) : check);
  return checksTask(await Promise.all(explained));
}
