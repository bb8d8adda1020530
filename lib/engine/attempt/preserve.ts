import type { Tools } from "../tools.ts";
import type { GateTools } from "../workspace/base.ts";
import { scanHead } from "./check.ts";
import { isStillWanted, publish } from "./publish.ts";
import type { Branch } from "./take_up.ts";
import type { Work } from "./work.ts";

/**
 * On a machine that ends with its job, unfinished commits go to the branch, where the next shift takes them up.
 * They get no pull request, and pass every check of a push but the gate.
 */
export async function preserve(
  tools: GateTools & Tools<"secrets">,
  work: Work,
  { tip, adopted }: Branch,
): Promise<void> {
  const { workspace, head, base } = work;
  if (!tools.git.isEphemeral || head === adopted || !await work.hasMoved(head)) return;
  const { scan, setback } = await scanHead(tools, work);
  if (setback || scan.blocks.length > 0 || !await isStillWanted(tools, work, tip)) return;
  const published = [base.commit, ...work.published];
  await publish(tools, { workspace, head, published, expected: tip, keepOldTip: !adopted });
}
