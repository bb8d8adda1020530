import { anyOf, sequenceOf } from "../../base/text/pattern.ts";
import { sameName } from "../../base/text/words.ts";
import { proseLines } from "../trust/markdown.ts";
import type { Blocker } from "./snapshot.ts";

/** `## Notes`, or a line that is all bold. */
const HEADING = /^ {0,3}(?:#{1,6}\s|(?:\*\*|__)[^*_]{1,80}(?:\*\*|__):?\s{0,9}$)/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})\s*$/;
const WORDS = /^ {0,3}\p{L}/u;
const PHRASE = String.raw`blocked[\s-]{1,3}by`;
/** Bullets, numbers, boxes, emphasis and emoji. */
const ORNAMENT = String.raw`(?:\[x\]|(?!#\d)\P{L}){0,24}`;
/** A line that says the phrase and no more. */
const TITLE = new RegExp(String.raw`^${ORNAMENT}${PHRASE}(?: (?:issues?|tickets?))?(?:\P{L}){0,24}$`, "iu");
/** With a colon anywhere in a line; without one only where it opens the line, as "was blocked by #3" is just prose. */
const INLINE = new RegExp(String.raw`(?<!\p{L})${PHRASE}[*_]{0,2} ?:|^${ORNAMENT}${PHRASE}(?!\p{L})`, "iu");
const NONE = /^[\s>*_:|+-]{0,20}(?:none|nothing|n\/a)(?![a-z])/i;

/** `#3`, `acme/lib#3` or `https://github.com/acme/lib/issues/3`. */
const REFERENCE = sequenceOf({
  prefix: anyOf({
    bare: /(?<![a-z\d&])(?:issue|pr)?#/,
    named: /(?<![\w/.])(\w[\w-]{0,38}\/[\w.-]{1,100})#/,
    linked: /https?:\/\/[\w.-]{1,100}\/([\w-]{1,39}\/[\w.-]{1,100})\/(?:issues|pull)\//,
  }),
  digits: /([1-9]\d{0,8})(?![a-z\d])/,
}, "gi");

/**
 * The issues that a body names under a `Blocked by` heading or on a `Blocked by:` line. It reads any length in linear
 * time. Its limits: 24 characters of ornament around the phrase, nine digits, and GitHub's own lengths for names.
 */
export function blockersInText(body: string, ownRepo: string): Blocker[] {
  if (!new RegExp(PHRASE, "i").test(body)) return [];
  const found = new Map<string, Blocker>();
  for (const text of blockerTexts(proseLines(body))) {
    if (NONE.test(text)) continue;
    for (const [, named, linked, digits] of text.matchAll(REFERENCE)) {
      const repo = named ?? linked;
      const number = Number(digits);
      const blocker = repo && !sameName(repo, ownRepo) ? { repo, number } : { number };
      found.set(nameOf(blocker).toLowerCase(), blocker);
    }
  }
  return [...found.values()];
}

/** Where blockers may stand: what follows the phrase on its line, and each line of the section that it heads. */
function* blockerTexts(lines: readonly string[]): Generator<string> {
  // A heading's section lasts until the next heading. A mere label's ends at the first paragraph of words.
  let section: "heading" | "label" | undefined;
  for (const [index, line] of lines.entries()) {
    const isWords = WORDS.test(line);
    const isHeading = HEADING.test(line) || (isWords && UNDERLINE.test(lines[index + 1] ?? ""));
    const endsLabel = section === "label" && isWords && !lines[index - 1]!.trim() && line.search(REFERENCE) !== 0;
    if (TITLE.test(line) && line.search(REFERENCE) < 0) section = isHeading ? "heading" : "label";
    else if (isHeading || endsLabel) section = undefined;

    const inline = INLINE.exec(line);
    if (inline) yield line.slice(inline.index + inline[0].length);
    else if (section) yield line;
  }
}

/** The numbers of those that are in this repository. */
export function localNumbers(blockers: readonly Blocker[]): number[] {
  return blockers.filter(({ repo }) => !repo).map(({ number }) => number);
}

/** `#3` or `acme/lib#3`. */
export function nameOf({ repo = "", number }: Blocker): string {
  return `${repo}#${number}`;
}
