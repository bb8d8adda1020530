/** The issues and pull requests that a colleague would look up before starting on an issue. */
import { slug } from "../address.ts";
import { visibleText } from "../trust/visible.ts";
import { hasLabel } from "./labels.ts";
import { whyHeld, writersOf } from "./approval.ts";
import { hasMarker } from "./markers.ts";
import { isTrusted, type Policy } from "./policy.ts";
import { distinct, parseReferences, REFERENCE } from "./references.ts";
import type { Comment, Issue, Reference, Snapshot } from "./snapshot.ts";

/** An issue or pull request of this repository, open or not, with its latest comments. */
export interface Mentioned extends Pick<Issue, "number" | "title" | "body" | "author" | "events"> {
  kind: "issue" | "pull request";
  state: string;
  comments: Comment[];
}

/** The most that are read for one brief. */
export const MAX_RELATED = 10;

/** An issue's body and the comments of trusted people, as a reader of its page sees them. */
export function textsOf(issue: Issue, snapshot: Snapshot, policy: Policy): string[] {
  const comments = (snapshot.threads.get(issue.number)?.comments ?? [])
    .filter(({ author, body }) => isTrusted(author, snapshot, policy) && !hasMarker(body));
  return [issue, ...comments].map(({ body }) => visibleText(body));
}

/** Its epic, then what its text mentions, in that order. */
export function referencesOf(issue: Issue, snapshot: Snapshot, policy: Policy): Reference[] {
  const lister = snapshot.issues.values().find(({ tasks }) =>
    tasks?.some((it) => !it.repo && it.number === issue.number)
  );
  const epic = issue.parent ?? lister?.number;
  const text = [issue.title, ...textsOf(issue, snapshot, policy)].join("\n");
  const mentions = parseReferences(text.match(new RegExp(REFERENCE.source, "gi")) ?? [], slug(snapshot.repo));
  return distinct([...epic ? [{ number: epic }] : [], ...mentions])
    .filter(({ repo, number }) => repo || number !== issue.number);
}

/** Its text may reach an agent if only trusted people wrote it, or if the gate label vouches for it as it stands. */
export function isVouchedFor(item: Mentioned, snapshot: Snapshot, policy: Policy): boolean {
  if (writersOf(item).every((login) => isTrusted(login, snapshot, policy))) return true;
  const listed = snapshot.issues.get(item.number);
  const isAsListed = listed?.title === item.title && listed.body === item.body;
  return isAsListed && hasLabel(listed, policy.label ?? "") && !whyHeld(listed, snapshot, policy);
}
