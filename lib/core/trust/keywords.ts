/** The words and marks that make GitHub or polako act, reworded so that they do not. */
import { anyOf, sequenceOf } from "../../base/text/pattern.ts";

const REFERENCE = anyOf({
  number: /(?:[\w.-]{1,100}\/[\w.-]{1,100})?\\?#\d/,
  prefixed: /GH\\?-\d/,
  address: /(?:https?:\/\/)?[\w.:-]{1,100}\/[\w.-]{1,100}\/[\w.-]{1,100}\/(?:issues|pull)\/\d/,
});
/** What may lie between a closing keyword and its reference. */
const GAP = anyOf({ marks: /[\s:*_~`[(<\\]{0,20}/, spaces: /[\s:]+/, linkText: /[\s:]+\[[^[\]]{0,200}\]\(/ });
const CLOSING = sequenceOf({
  keyword: /(?<![a-z0-9])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)/,
  ahead: new RegExp(`(?=${sequenceOf({ GAP, REFERENCE }).source})`),
}, "gi");

/** Quote, list and emphasis marks. They stop wherever `^` would match again, or the search would be quadratic. */
const LINE_MARKS = /[^\p{L}\r\n\u2028\u2029]*/u.source;
/** What the lines that polako reads back start with. */
const FIELD = sequenceOf({
  marksAndTickedBox: new RegExp(`^(${LINE_MARKS}(?:x\\]${LINE_MARKS})?)`, "u"),
  name: anyOf({
    withColon: /(park|refused|estimate)([*_` \t]*):/,
    withBy: /(proposed|blocked)[^\p{L}\p{N}\n]*by/u,
  }, "u"),
}, "gimu");
/** With a colon, this one counts anywhere in a line. */
const BLOCKERS = /blocked(?=[\s*_-]{1,9}by[\s*_]{0,9}:)/gi;

/** A space of no width reads the same, and names nobody. In an address it would break the link. */
export function withoutMentions(text: string): string {
  return text.replace(
    /https?:\/\/[^\s<>]*|(?<![A-Za-z0-9])@(?=[A-Za-z0-9])/g,
    (found) => found === "@" ? "@\u200b" : found.replace(/(?<![A-Za-z0-9])@/g, "%40"),
  );
}

export function withoutMarkers(text: string): string {
  return text.replace(/<!--(?=\s*polako)/gi, "<! --");
}

/** `Fixes #1` becomes `Addresses #1`. */
export function withoutClosing(text: string): string {
  return text.replace(CLOSING, (word) => {
    if (/s$/i.test(word)) return likeCase(word, "addresses");
    return likeCase(word, /d$/i.test(word) ? "addressed" : "address");
  });
}

/** Reworded where all can see it, because a reader that drops invisible characters would undo anything subtler. */
export function withoutFields(text: string): string {
  return text.replace(BLOCKERS, (word) => likeCase(word, "held up")).replace(
    FIELD,
    (_, lead: string, field?: string, marks?: string, verb?: string) => {
      if (field) return `${lead}${field}${marks} –`;
      return lead + likeCase(verb!, /^p/i.test(verb!) ? "suggested by" : "held up by");
    },
  );
}

function likeCase(model: string, word: string): string {
  return /^[A-Z]/.test(model) ? word[0]!.toUpperCase() + word.slice(1) : word;
}
