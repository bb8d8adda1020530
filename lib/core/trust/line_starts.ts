/** What a line of Markdown starts: containers, which hold blocks, and then a leaf, which holds text. */
import { BLANK, HTML_BLOCKS, LONE_TAG } from "./html.ts";

/** A quote, or with an `indent`, a list item or footnote. */
export interface Container {
  indent?: number;
  footnote?: string;
  /** Of a list item: it has no content yet, so a blank line ends it. */
  empty?: boolean;
}

export interface Leaf {
  kind: "paragraph" | "html" | "fence" | "indented" | "blank";
  /** The line that ends it. */
  end?: RegExp;
  /** It ends with its first line. */
  single?: boolean;
  closer?: string;
}

/** Whether a line follows a paragraph. It does so `lazily` if it lacks the marks of the paragraph's containers. */
export type AfterParagraph = "no" | "lazily" | "directly";

export const QUOTE = /^ {0,3}> ?/;
const FOOTNOTE = /^ {0,3}\[\^([^\]\s]{1,999})\]: */;
const LIST_ITEM = /^( {0,3}(?:[-+*]|(\d{1,9})[.)]))( +|$)/;
const RULE = /^ {0,3}(?:(?:\* *){3,}|(?:- *){3,}|(?:_ *){3,})$/;
const HEADING = /^ {0,3}#{1,6}(?: |$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;

/** The container that a line starts, and the width of its mark. */
export function containerAt(rest: string, after: AfterParagraph): { container: Container; width: number } | undefined {
  const quote = QUOTE.exec(rest);
  if (quote) return { container: {}, width: quote[0].length };
  const note = FOOTNOTE.exec(rest);
  if (note) return { container: { indent: 4, footnote: note[1] }, width: note[0].length };
  const item = LIST_ITEM.exec(rest);
  if (!item || RULE.test(rest)) return undefined;
  const [whole, mark, number = "1", gap] = item;
  const empty = whole.length === rest.length;
  if (after === "directly" && (empty || Number(number) !== 1)) return undefined;
  // A wider gap is the indent of code.
  const indent = mark!.length + (empty || gap!.length > 4 ? 1 : gap!.length);
  return { container: { indent, empty }, width: indent };
}

/** The block that a line starts, unless it is ordinary text. */
export function leafAt(rest: string, after: AfterParagraph): Leaf | undefined {
  if (BLANK.test(rest)) return { kind: "blank", single: true };
  if (rest.startsWith("    ")) return after === "no" ? { kind: "indented", single: true } : undefined;
  const fence = /^ {0,3}(`+|~+)/.exec(rest)?.[1] ?? "";
  if (fence.length >= 3 && (fence[0] === "~" || !rest.trimStart().includes("`", fence.length))) {
    return { kind: "fence", end: new RegExp(`^ {0,3}${fence[0]}{${fence.length},} *$`), closer: fence };
  }
  const end = HTML_BLOCKS.find(({ start }) => start.test(rest))?.end;
  if (end) return { kind: "html", end, single: end.test(rest) };
  if (after !== "directly" && LONE_TAG.test(rest)) return { kind: "html", end: BLANK };
  const isHeading = HEADING.test(rest) || (after === "directly" && UNDERLINE.test(rest));
  return isHeading || RULE.test(rest) ? { kind: "paragraph", single: true } : undefined;
}
