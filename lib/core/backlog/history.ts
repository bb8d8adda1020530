/** What people have done to an issue, and when. */
import { sameName } from "../../base/text/words.ts";
import { NEEDS_HUMAN } from "./labels.ts";
import type { Issue, Pull } from "./snapshot.ts";

export function lastEvent(issue: Issue, kind: "labeled" | "unlabeled" | "reopened", label = ""): string | undefined {
  return issue.events.findLast((event) => event.kind === kind && sameName(event.label ?? "", label))?.at;
}

/** A human's later word wins: an issue reopened or unparked after its pull request ended starts afresh. */
export function isOverruled(issue: Issue, { endedAt = "" }: Pull): boolean {
  return [lastEvent(issue, "reopened"), lastEvent(issue, "unlabeled", NEEDS_HUMAN)].some((at) =>
    at !== undefined && at >= endedAt
  );
}
