import { createHash } from "node:crypto";
import { numbers } from "../../base/text/words.ts";
import { postable, postableTitle, type Secrets } from "../../core/trust/outgoing.ts";
import { itemMarker } from "./marker.ts";
import { foldedTitle, MAX, type Proposal } from "./proposals.ts";

const RUNS = { S: "likely 1 run", M: "likely 1–2 runs", L: "likely 2 runs or more" };
/** Filing may not read the environment. A draft lost this machine's secrets when it was written. */
const NO_SECRETS: Secrets = { values: [], paths: [] };

/** A proposal that mentions nobody, hides nothing from whoever approves it, and forges none of the lines below. */
export function fitToPost(proposal: Proposal): Proposal {
  return {
    ...proposal,
    title: postableTitle(proposal.title, NO_SECRETS),
    body: postable(proposal.body, NO_SECRETS, MAX.body),
  };
}

export function issueBody(
  { title, body, estimate }: Proposal,
  { source, footer, isEpic, dependsOn }: { source: string; footer: string; isEpic: boolean; dependsOn: number[] },
): string {
  const size = isEpic ? `${estimate ?? "L"} — the sum of its sub-issues` : sizeOfTask(estimate);
  return [
    /^#+ /.test(body) ? body : `## Summary\n\n${body}`,
    ...(dependsOn.length > 0 ? [`Depends on: ${numbers(dependsOn)} — to be done first`] : []),
    `Estimate: ${size}`,
    itemMarker({ source, key: titleKey(title) }),
    footer,
  ].join("\n\n");
}

function sizeOfTask(estimate: Proposal["estimate"]): string {
  return estimate ? `${estimate} — ${RUNS[estimate]}` : "M — a default; nobody has sized it";
}

/** A model numbers its proposals afresh in each run, so the title is what identifies one. */
export function titleKey(title: string): string {
  return createHash("sha256").update(foldedTitle(title)).digest("hex").slice(0, 16);
}
