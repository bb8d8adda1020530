import { sequenceOf } from "../../base/text/pattern.ts";
import { shortSha } from "../../base/text/words.ts";

/** Where a proposal came from. */
export interface Footer {
  doc: string;
  sha: string;
}

/** Stands where a document's path would, when the plan came from `--brief`. */
export const BRIEF = "brief";

const TAIL = "remove the `proposed` label to approve it, or close it to decline.";
const PLAN = sequenceOf({
  opening: /^[> \t]*Proposed by polako plan from[ \t]+/,
  doc: /(\S+)/,
  /** Whatever follows is a tail that people may edit. */
  sha: /(?:[ \t]+@[ \t]+(\w+))?/,
});

export function planFooter({ doc, sha }: Footer): string {
  return `Proposed by polako plan from ${oneWord(doc)} @ ${shortSha(sha)} — ${TAIL}`;
}

export function healthFooter(repo: string, sha: string): string {
  return `Proposed by review-health against ${repo} @ ${shortSha(sha)} — ${TAIL}`;
}

/** The last plan footer in a body. A sentence that merely starts like one names neither a document nor a commit. */
export function parseFooter(body: string): Footer | undefined {
  for (const line of body.split(/\r\n?|\n/).reverse()) {
    const [, doc, sha = ""] = PLAN.exec(line) ?? [];
    if (doc && (doc.endsWith(".md") || /^[\da-f]{4,40}$/.test(sha))) return { doc: fromWord(doc), sha };
  }
  return undefined;
}

/** The document that an issue was planned from. Anyone can type a footer, so only the operator's own counts. */
export function planOf({ author, body }: { author: string; body: string }, viewer: string): string | undefined {
  return author === viewer ? parseFooter(body)?.doc : undefined;
}

/** A path as one word that can start no mention, reference or HTML. */
export function oneWord(path: string): string {
  return path.replace(/[\s\p{Cc}%@#<>`[\]]/gu, encodeURIComponent);
}

function fromWord(word: string): string {
  try {
    return decodeURIComponent(word);
  } catch {
    // Other tools write a percent sign as it is.
    return word;
  }
}
