import { titleKey } from "./body.ts";
import type { Existing } from "./existing.ts";
import { oneWord } from "./footer.ts";
import type { Proposal } from "./proposals.ts";
import { inFilingOrder } from "./proposals_check.ts";

/** What filing does about one proposal. */
export type Step =
  & { proposal: Proposal; isEpic: boolean }
  & ({ kind: "create" } | { kind: "there"; issue: Existing } | { kind: "skip"; why: string });

/** The issues that may stand for one of these proposals: by the marker that survives a new title, or by the title. */
export function candidatesFor(proposals: readonly Proposal[], issues: readonly Existing[]): Map<string, Existing[]> {
  const found = new Map<string, Existing[]>(proposals.map(({ title }) => [titleKey(title), []]));
  for (const issue of issues) {
    for (const key of new Set([issue.marker?.key ?? "", titleKey(issue.title)])) found.get(key)?.push(issue);
  }
  return found;
}

/** Decides what is missing, in the order to file it. `issues` are those whose authors are trusted. */
export function stepsFor(
  proposals: readonly Proposal[],
  issues: readonly Existing[],
  { source, subIssues }: { source: string; subIssues: boolean },
): Step[] {
  const candidates = candidatesFor(proposals, issues);
  const epics = new Set(proposals.map(({ parent }) => parent));
  const steps: Step[] = [];
  const declined = new Set<string | undefined>();
  for (const proposal of inFilingOrder(proposals)) {
    const isEpic = epics.has(proposal.id);
    // Many documents have a "Milestone 1", so an epic is the same only if its source is.
    const alike = candidates.get(titleKey(proposal.title))!
      .filter(({ marker, doc }) => !isEpic || marker?.source === oneWord(source) || doc === source);
    const issue = alike.find(({ isOpen }) => isOpen) ?? alike[0];
    const isDeclined = issue ? issue.isDeclined : declined.has(proposal.parent);
    if (isDeclined) declined.add(proposal.id);
    if (issue) steps.push({ proposal, isEpic, kind: "there", issue });
    else if (isDeclined) steps.push({ proposal, isEpic, kind: "skip", why: "its epic was declined" });
    else steps.push({ proposal, isEpic, kind: "create" });
  }
  return withoutEmptyEpics(steps, subIssues);
}

/** An epic without sub-issues would be worked as if it were a task. Children follow their epic, so this goes backwards. */
function withoutEmptyEpics(steps: readonly Step[], subIssues: boolean): Step[] {
  const why = subIssues ? "nothing new belongs under it" : "this GitHub has no sub-issues";
  const filled = new Set<string | undefined>();
  return steps.toReversed().map((step): Step => {
    if (step.kind !== "create") return step;
    if (step.isEpic && !filled.has(step.proposal.id)) return { ...step, kind: "skip", why };
    if (subIssues) filled.add(step.proposal.parent);
    return step;
  }).reverse();
}

export function statusOf({ isOpen, isProposed }: Existing): "proposed" | "open" | "closed" {
  if (!isOpen) return "closed";
  return isProposed ? "proposed" : "open";
}

/** Filing links only what it filed itself, and only until a human approves or closes it. */
export function isLinkable(issue: Existing): boolean {
  return issue.isOpen && issue.isProposed && issue.marker !== undefined;
}

/** The first `max` of a ranked list without links, not counting those that were closed. */
export function firstOpen(steps: readonly Step[], max: number): Step[] {
  const first: Step[] = [];
  let counted = 0;
  for (const step of steps) {
    if (counted >= max) break;
    first.push(step);
    if (step.kind !== "there" || step.issue.isOpen) counted++;
  }
  return first;
}
