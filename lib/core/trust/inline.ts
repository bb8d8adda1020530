import { anyOf } from "../../base/text/pattern.ts";
import { TAG } from "./html.ts";

/** A stretch of a block that is not plain prose. */
export interface Mark {
  kind: "code" | "comment" | "tag" | "bracket" | "target" | "definition";
  start: number;
  end: number;
  /** Of a link's target or definition. */
  url?: string;
  label?: string;
  /** Of raw HTML that never ends, and so swallows the rest of the page. */
  endless?: boolean;
}

/** Where a mark may start, and what keeps one from starting. */
const TOKEN = anyOf({
  escapedPunctuation: /\\[!-/:-@[-`{-~]/,
  backticks: /`+/,
  angle: /</,
  bracket: /!?\[|\]/,
  bareAddress: /\b(?:https?:\/\/|ftp:\/\/|www\.)(?=[a-z0-9])/,
}, "gi");
const WHOLE_TAG = new RegExp(TAG, "y");
const AUTOLINK = anyOf({
  address: /<[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>]*>/,
  email: /<[\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+>/,
}, "y");
const TITLE = anyOf({
  doubleQuoted: /"(?:[^"\\]|\\[^])*"/,
  singleQuoted: /'(?:[^'\\]|\\[^])*'/,
  inParentheses: /\((?:[^()\\]|\\[^])*\)/,
}, "y");
/** Each group captures the end of the text, inside something that was never closed. */
const BROWSER_MARKUP = anyOf({
  comment: /<!--(?:-?>|[^]*?(?:-->|($)))/,
  takenForComment: /<(?:[!?]|\/(?![a-z]))[^>]*>?/,
  tag: /<\/?[a-z](?:=\s*"[^"]*(?:"|($))|=\s*'[^']*(?:'|($))|[^>])*>?/,
}, "gi");
const SPACES = /[ \t\r\n]*/y;
const LINE_END = /[ \t]*(?:\r\n?|\n|$)/y;
const UNSEEN = [["<!--", "-->"], ["<?", "?>"], ["<![CDATA[", "]]>"], ["<!", ">"]] as const;

/** Where a sticky pattern's match at `at` ends. */
function past(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export function paragraphMarks(text: string): Mark[] {
  const defined = definitions(text);
  return [...defined, ...inlineMarks(text, defined.at(-1)?.end)];
}

/** The marks in running text. Whatever starts first wins, as in CommonMark. */
export function inlineMarks(text: string, from = 0): Mark[] {
  const marks: Mark[] = [];
  const closingRun = backtickRuns(text);
  const missing = new Set<string>();
  let brackets = 0;
  let at = from;
  while (true) {
    TOKEN.lastIndex = at;
    const found = TOKEN.exec(text);
    if (!found) return marks;
    const [token, start] = [found[0], found.index];
    at = start + token.length;
    let mark: Mark | undefined;
    if (token[0] === "`") {
      const end = closingRun(token.length, at);
      if (end) mark = { kind: "code", start, end };
    } else if (token === "<") {
      const link = past(AUTOLINK, text, start);
      if (link) at = link;
      else mark = htmlAt(text, start, missing);
    } else if (token === "[" || token === "![") {
      brackets++;
      mark = { kind: "bracket", start, end: at };
    } else if (token === "]" && brackets > 0) {
      brackets--;
      mark = targetAt(text, start) ?? { kind: "bracket", start, end: at };
    } else if (/^\w/.test(token) && brackets === 0) {
      // A bare address is a link up to the next space, whatever it holds.
      at = past(/[^\s<]*/y, text, at)!;
    }
    if (mark) {
      marks.push(mark);
      at = mark.end;
    }
  }
}

/** Finds the end of the next run of so many backticks. Each run is passed once. */
function backtickRuns(text: string): (length: number, from: number) => number | undefined {
  const runs = Map.groupBy([...text.matchAll(/`+/g)].reverse(), (run) => run[0].length);
  return (length, from) => {
    const left = runs.get(length) ?? [];
    while (left.length > 0 && left.at(-1)!.index < from) left.pop();
    return left.length > 0 ? left.at(-1)!.index + length : undefined;
  };
}

/** `missing` remembers the endings that the rest of the text lacks. */
function htmlAt(text: string, start: number, missing: Set<string>): Mark | undefined {
  const end = past(WHOLE_TAG, text, start);
  if (end) return { kind: "tag", start, end };
  const [opening, ending] = UNSEEN.find(([opening]) => text.startsWith(opening, start)) ?? [];
  if (!ending || (opening === "<!" && !/[A-Za-z]/.test(text[start + 2] ?? ""))) return undefined;
  const close = missing.has(ending) ? -1 : text.indexOf(ending, start + 2);
  if (close >= 0) return { kind: "comment", start, end: close + ending.length };
  missing.add(ending);
  return undefined;
}

/** The marks of an HTML block, which a browser reads more loosely than Markdown reads a tag. */
export function htmlMarks(text: string): Mark[] {
  return [...text.matchAll(BROWSER_MARKUP)].map(({ 0: found, index: start, ...groups }) => ({
    kind: /^<\/?[a-z]/i.test(found) ? "tag" : "comment",
    start,
    end: start + found.length,
    endless: (groups[1] ?? groups[2] ?? groups[3]) !== undefined,
  }));
}

/** `](url "title")` */
function targetAt(text: string, start: number): Mark | undefined {
  if (text[start + 1] !== "(") return undefined;
  const from = past(SPACES, text, start + 2)!;
  const to = pastUrl(text, from);
  if (to === undefined) return undefined;
  const gap = past(SPACES, text, to)!;
  const close = past(SPACES, text, (gap > to ? past(TITLE, text, gap) : undefined) ?? gap)!;
  return text[close] === ")" ? { kind: "target", start, end: close + 1, url: text.slice(from, to) } : undefined;
}

const MAX_PARENTHESES = 32;

/** Where a link's address ends: at a space, or at a parenthesis that it did not open. */
function pastUrl(text: string, from: number): number | undefined {
  if (text[from] === "<") return past(/<(?:[^<>\n\\]|\\.)*>/y, text, from);
  let [at, depth] = [from, 0];
  for (; at < text.length; at++) {
    const character = text[at];
    if (character === " " || character === "\t" || character === "\r" || character === "\n") break;
    if (character === "\\" && "()\\".includes(text[at + 1] ?? " ")) at++;
    if (character === "(") depth++;
    if (character === ")") depth--;
    if (depth < 0) break;
    if (depth > MAX_PARENTHESES) return undefined;
  }
  return at;
}

/** The `[label]: url "title"` lines at the start of a paragraph. */
function definitions(text: string): Mark[] {
  const marks: Mark[] = [];
  for (let at = 0;;) {
    const start = past(/[ \t]*/y, text, at)!;
    const colon = past(/\[(?:[^[\]\\]|\\[^]){1,1000}\]:/y, text, start);
    if (colon === undefined) return marks;
    const from = past(SPACES, text, colon)!;
    const to = pastUrl(text, from);
    if (to === undefined || to === from) return marks;
    const ends = [past(TITLE, text, past(SPACES, text, to)!), to];
    const end = ends.find((end) => end !== undefined && past(LINE_END, text, end) !== undefined);
    if (end === undefined) return marks;
    marks.push({ kind: "definition", start, end, label: text.slice(start + 1, colon - 2), url: text.slice(from, to) });
    at = past(LINE_END, text, end)!;
  }
}
