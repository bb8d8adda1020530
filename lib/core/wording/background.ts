/** What a colleague would know besides the issue, within a size limit, and what was left out of it. */
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { count } from "../../base/text/words.ts";
import { hasMarker } from "../backlog/markers.ts";
import { isTrusted, type Policy } from "../backlog/policy.ts";
import { nameOf } from "../backlog/references.ts";
import { isVouchedFor, MAX_RELATED, type Mentioned } from "../backlog/related.ts";
import type { Issue, Reference, Snapshot } from "../backlog/snapshot.ts";
import { visibleTitle } from "../trust/visible.ts";
import { newestWithin, quoted, said } from "./brief.ts";

/** In characters. */
const ROOM = { all: 40_000, body: 12_000, comments: 5_000 };
const MAX_NAMED = 20;

export interface Background {
  references: Reference[];
  /** Those of them that were read. */
  found: Mentioned[];
  images: { attached: number; leftOut: number };
}

export function backgroundSection(
  issue: Issue,
  { references, found, images }: Background,
  snapshot: Snapshot,
  policy: Policy,
): string {
  const [shown, leftOut]: [string[], string[]] = [[], []];
  let [room, asked] = [ROOM.all, 0];
  for (const reference of references) {
    const item = found.find(({ number }) => !reference.repo && number === reference.number);
    const text = item && isVouchedFor(item, snapshot, policy) && described(item, issue, snapshot, policy);
    const isBeyond = !reference.repo && ++asked > MAX_RELATED;
    const leave = (why: string): unknown => leftOut.push(`- ${visibleTitle(nameOf(reference))}: ${why}`);
    if (reference.repo) leave("it is in another repository");
    else if (isBeyond || (text && text.length > room)) leave("it did not fit");
    else if (!item) leave("GitHub has no such issue or pull request");
    else if (!text) leave("someone without write access wrote it");
    else room -= shown[shown.push(text) - 1]!.length;
  }
  const untrusted = (snapshot.threads.get(issue.number)?.comments ?? [])
    .filter(({ author }) => !isTrusted(author, snapshot, policy)).length;
  const missing = lines(
    ...leftOut.slice(0, MAX_NAMED),
    leftOut.length > MAX_NAMED && `- ${count(leftOut.length - MAX_NAMED, "more reference")}`,
    untrusted > 0 && `- ${count(untrusted, "comment")} on the issue, by people without write access`,
    images.leftOut > 0 && `- ${count(images.leftOut, "image")}: not uploaded to GitHub, too large, or not to be had`,
  );
  return paragraphs(
    shown.length > 0 && paragraphs("## Related, for context: none of it is your task", ...shown),
    images.attached > 0 && `## Images\n\nThis message opens with ${count(images.attached, "image")} from the issue.`,
    missing && `## Left out of this brief\n\n${missing}`,
  );
}

function described(item: Mentioned, issue: Issue, snapshot: Snapshot, policy: Policy): string {
  const { number, kind, state, title, body, comments } = item;
  const heard = comments.filter(({ author, body }) => isTrusted(author, snapshot, policy) && !hasMarker(body));
  return paragraphs(
    quoted(
      `#${number}, ${number === issue.parent ? "the epic that it is part of" : kind}, ${state}`,
      `${visibleTitle(title)}\n\n${body}`,
      ROOM.body,
    ),
    newestWithin(
      `Said on #${number}`,
      heard.map((it) => said(it, snapshot.repo.viewer, ROOM.comments / 2)),
      ROOM.comments,
    ),
  );
}
