/** Which issues a body says that it waits for. Any length is read in linear time. */
import { anyOf } from "../../base/text/pattern.ts";
import { proseLines } from "../trust/markdown.ts";
import { parseReferences, REFERENCE } from "./references.ts";
import type { Reference } from "./snapshot.ts";

/** These say it by themselves. */
const PLAIN =
  /blocked[\s-]{1,3}(?:by|on|until)|depend(?:s|ent|ing)?[\s-]{1,3}(?:up)?on|wait(?:s|ing) (?:on|for)/.source;
/** These say it only as a heading or a label, or with a reference right behind them. */
const LOOSE = anyOf({
  noun: /blockers?|dependenc(?:y|ies)|pre-?req(?:uisite)?s?/,
  verb: /requires|needs/,
  order: /(?:(?:must|should|to) (?:be done|come|land)|do(?: this)?|start|comes) after|can(?:not|['’]t) start until/,
}).source;
const PHRASE = `(?:${PLAIN}|${LOOSE})`;
const ANY_PHRASE = new RegExp(PHRASE, "i");
/** Most alphabets. `\p{L}` would do, but in patterns that ignore case it takes 20 ms of every start to compile. */
const LETTERS = String.raw`a-z\u00c0-\u1fff\u3040-\ud7ff`;
/** Bullets, numbers, boxes, emphasis and emoji. */
const ORNAMENT = String.raw`(?:\[x\]|(?!#\d)[^${LETTERS}]){0,24}`;
const SUBJECT = String
  .raw`(?:(?:this(?: (?:issue|task|ticket|story|epic|work|change|feature|one))?|it)(?: is|['’]s)? )?(?:(?:also|still|currently|now) )?`;
/** A phrase counts before a colon, or where it opens a sentence about this issue: "#4 was blocked by #3" is prose. */
const OPENING = anyOf({
  label: new RegExp(String.raw`(?<![${LETTERS}\x60])(?:${PLAIN})[*_]{0,2} ?:`),
  sentence: new RegExp(
    String.raw`(?:^${ORNAMENT}|(?<=[.!:;,] |\()[*_]{0,2})${SUBJECT}` +
      String
        .raw`(?:(?:${PLAIN})(?![${LETTERS}])|(?:${LOOSE})(?=[*_]{0,2} ?[:|]|[*_ ]{1,4}(?:issue |PR )?\[?${REFERENCE.source}))`,
  ),
}, "gi");
/** A line that says the phrase and no more, so that the blockers follow below. */
const TITLE = new RegExp(
  String
    .raw`^${ORNAMENT}${SUBJECT}${PHRASE}(?: ?(?:/|&|and) ?${PHRASE})?(?: these| the following)?(?: issues?| tickets?)?` +
    String.raw`(?:(?!#\d)[^${LETTERS}]){0,24}$`,
  "i",
);

/** `## Notes`, or a line that is all bold. */
const HEADING = /^ {0,3}(?:#{1,6}\s|(?:\*\*|__)[^*_]{1,80}(?:\*\*|__):?\s{0,9}$)/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})\s*$/;
const WORDS = /^[*_]{0,2}\p{L}/u;
const RULE = /^ {0,3}(?:[-*_] ?){3,80}$/;
const BULLET = /^([\s>]{0,40})(?:[-+|]|\*(?!\*)|\d{1,9}[.)])\s{0,4}(?:\[[ x]\])?/i;

/** Words that turn to issues which are only mentioned. */
const ASIDE =
  /see|cf|related|relates|refs?|part of|parent|epic|context|blocks|blocking|unblocks|follow-up|notes?/.source;
export const OPENS_ASIDE = new RegExp(String.raw`^${ORNAMENT}(?:${ASIDE})(?![${LETTERS}-])`, "i");
const TOKEN = new RegExp(
  anyOf({
    struck: /~~[^~]{1,200}~~/,
    reference: new RegExp(`(?<reference>${REFERENCE.source})`),
    stop: /(?<stop>[.!?](?=\s|$))/,
    comma: /(?<comma>[,;&+]|\b(?:and|or|as well as|then|plus)\b)/,
    bracket: /[()]/,
    filler: /\b(?:also|both|issues?|tickets?|prs?|pull requests?)\b/,
    aside: new RegExp(String.raw`(?<aside>\b(?:${ASIDE})\b)`),
    turn: /(?<turn>\b(?:none|nothing|n\/a|no|not|but|as|which|unlike|like|because|since|so|how|what|whether)\b)/,
    word: new RegExp(`(?<word>[${LETTERS}]+)`),
  }).source,
  "gi",
);

/** The issues that a body names after a phrase such as `Blocked by` or `Depends on`, or in the list under one. */
export function blockersInText(body: string, ownRepo: string): Reference[] {
  if (!REFERENCE.test(body) || !ANY_PHRASE.test(body)) return [];
  return parseReferences([...clausesOf(proseLines(body))].flatMap(governed), ownRepo);
}

interface Clause {
  text: string;
  /** Whether words may stand before a reference, as in "the parser (#3)". */
  allowsWords: boolean;
}

/** Where blockers may stand: what follows each phrase on its line, and the lines of the section that a phrase heads. */
function* clausesOf(lines: readonly string[]): Generator<Clause> {
  // A heading's section lasts until the next heading, rule or aside. A label's also ends with its list.
  let section: { isHeading: boolean; indent?: number; paragraphs: number } | undefined;
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const bullet = BULLET.exec(line);
    const isHeading = HEADING.test(line) || (!bullet && UNDERLINE.test(lines[index + 1] ?? ""));
    if (TITLE.test(line)) {
      section = { isHeading, paragraphs: 0 };
      continue;
    }
    if (section?.paragraphs === 0 && UNDERLINE.test(line)) continue;
    if (section && (section.paragraphs === 0 || !lines[index - 1]!.trim())) section.paragraphs++;
    const isWords = !bullet && WORDS.test(line) && line.search(REFERENCE) !== 0;
    const endsLabel = isWords && !section?.isHeading && (section?.paragraphs !== 1 || line.includes(":"));
    if (isHeading || RULE.test(line) || endsLabel || (!bullet && OPENS_ASIDE.test(line))) section = undefined;

    // In "- #4 (depends on #3)", it is #4 that waits.
    const isAboutOther = bullet && REFERENCE.test(line.slice(0, line.search(OPENING)));
    const openings = isAboutOther ? [] : [...line.matchAll(OPENING)];
    if (section) {
      if (bullet) section.indent ??= bullet[1]!.length;
      const allowsWords = bullet ? bullet[1]!.length <= section.indent! : section.paragraphs === 1 && !/^\s/.test(line);
      yield { text: line.slice(bullet?.[0].length, openings[0]?.index), allowsWords };
    }
    for (const [at, { index, 0: phrase }] of openings.entries()) {
      yield { text: line.slice(index + phrase.length, openings[at + 1]?.index), allowsWords: true };
    }
    if (openings.length > 0 && /(?:[,:][*_]{0,2}| and)$/.test(line.trimEnd())) {
      section ??= { isHeading: false, paragraphs: 0 };
    }
  }
}

/** A clause is a list. Each item gives its first references; words or brackets after those only describe them. */
function governed({ text, allowsWords }: Clause): string[] {
  const found: string[] = [];
  let place: "start" | "words" | "reference" | "description" = "start";
  let depth = 0;
  for (const { 0: token, groups } of text.matchAll(TOKEN)) {
    const { reference, stop, comma, aside, turn, word } = groups!;
    if (token === "(" && (depth > 0 || place === "reference" || place === "description")) depth++;
    else if (depth > 0) depth -= Number(token === ")");
    else if (stop || (aside && place !== "words") || (turn && place === "start")) break;
    else if (comma) place = "start";
    else if (reference && place !== "description") {
      found.push(reference);
      place = "reference";
    } else if (word ?? turn ?? aside) {
      if (place === "reference") allowsWords = false;
      place = allowsWords ? "words" : "description";
    }
  }
  return found;
}
