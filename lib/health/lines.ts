import { anyOf } from "../text/pattern.ts";

/** A line that is neither blank nor a comment. */
export interface CodeLine {
  number: number;
  indent: number;
  /** Trimmed. */
  text: string;
}

export interface Todo {
  line: number;
  text: string;
}

/** Nothing is learnt from the rest of a longer line, and every pattern stays quick. */
const MAX_LINE = 240;
const COMMENT = /^(?:\/\/|#(?![\w[])|--(?:\s|$)|;;|%(?:\s|%|$))/;
const TODO = /(?:\/\/|\/?\*|#|--|;|%|^)\s?\s?@?(?:TODO|FIXME|HACK|XXX)\b/;
const DATA = anyOf({ literal: /^["'`\d[\]{}]|^-\d/, listedName: /^[\w$.]+(?: as [\w$]+)?,/, field: /^[\w$]+\??: / });
/** Perl's documentation, and Ruby's long comments. */
const POD = /^=(?:head\d|pod|over|item|begin)\b/;
const TRIPLE_QUOTES = ['"""', "'''"];

/** Tells code from comments by the marks that most languages share. */
export function readLines(source: string): { code: CodeLine[]; todos: Todo[] } {
  const code: CodeLine[] = [];
  const todos: Todo[] = [];
  /** What ends the comment or long string that is open. */
  let closer: string | undefined;
  source.split(/\r\n?|\n/).forEach((whole, index) => {
    const line = whole.slice(0, MAX_LINE);
    const text = line.trim();
    if (!text) return;
    if (TODO.test(text)) todos.push({ line: index + 1, text });
    if (closer) {
      if (whole.includes(closer)) closer = undefined;
    } else if (text.startsWith("/*")) {
      if (!whole.includes("*/")) closer = "*/";
    } else if (POD.test(line)) {
      closer = line === "=begin" ? "=end" : "=cut";
    } else if (!COMMENT.test(text)) {
      const quotes = TRIPLE_QUOTES.find((mark) => text.includes(mark));
      if (quotes && whole.split(quotes).length === 2) closer = quotes;
      if (!quotes || !text.startsWith(quotes)) code.push({ number: index + 1, indent: indentOf(line), text });
    }
  });
  return { code, todos };
}

/** A row of a table or literal. A long table is not tangled code. */
export function isData({ text }: CodeLine): boolean {
  return text.length > 3 && DATA.test(text);
}

function indentOf(line: string): number {
  let width = 0;
  for (let at = 0; line[at] === " " || line[at] === "\t"; at++) width += line[at] === " " ? 1 : 4;
  return width;
}
