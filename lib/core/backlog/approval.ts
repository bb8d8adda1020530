import { sameName } from "../../base/text/words.ts";
import { hasLabel } from "./labels.ts";
import { isTrusted, type Policy } from "./policy.ts";
import type { Issue, IssueEvent, Snapshot } from "./snapshot.ts";

/** The events that decide whether the gate label counts: its latest application, then every edit since. */
export function approvalTrail(issue: Issue, { label, reviewLabel }: Policy): IssueEvent[] {
  const applied = (name: string): IssueEvent | undefined =>
    issue.events.findLast((event) => event.kind === "labeled" && sameName(event.label!, name));
  const approval = label ? applied(label) ?? applied(reviewLabel) : undefined;
  return approval ? [approval, ...issue.events.filter(({ kind, at }) => kind === "edited" && at >= approval.at)] : [];
}

/** Why the gate label does not count, if it does not. An issue template applies labels for anyone. */
export function whyHeld(issue: Issue, snapshot: Snapshot, policy: Policy): string | undefined {
  if (isWaived(issue, policy)) return policy.ungated ? undefined : whyUnvetted(issue, snapshot, policy);
  if (!policy.label) return undefined;
  const [approval, ...edits] = approvalTrail(issue, policy);
  if (!approval) return `GitHub does not show who applied ${policy.label}`;
  if (!isTrusted(approval.by, snapshot, policy, "triage")) {
    return `${approval.by} applied ${policy.label} without triage rights`;
  }
  const edit = edits.find(({ by }) => !isTrusted(by, snapshot, policy, "triage"));
  return edit && `${edit.by} edited it after it was labelled ${policy.label}`;
}

/** Naming an issue stands in for the gate label. Where it does carry the label, the label's checks hold. */
export function isWaived(issue: Issue, { waived, label = "" }: Policy): boolean {
  return waived !== undefined && waived.includes(issue.number) && !hasLabel(issue, label);
}

/** Why naming an issue is not enough: in public, nobody has vouched for an outsider's text. */
export function whyUnvetted(issue: Issue, snapshot: Snapshot, policy: Policy): string | undefined {
  const outsider = snapshot.repo.isPublic && writersOf(issue).find((login) => !isTrusted(login, snapshot, policy));
  return outsider ? `${outsider} wrote it, and nobody has labelled it ${policy.label || "for work"}` : undefined;
}

/** Everyone whose words make up an issue's title and body. */
export function writersOf(issue: Pick<Issue, "author" | "events">): string[] {
  return [issue.author, ...issue.events.filter(({ kind }) => kind === "edited").map(({ by }) => by)];
}
