import { anyOf } from "../../base/text/pattern.ts";
import { followStrings, type Quoting, quotingOf } from "./long_strings.ts";

/** A line that is not blank, a comment or the text of a long string. */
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

interface Lines {
  code: CodeLine[];
  todos: Todo[];
}

/** Nothing is learnt from the rest of a longer line, and every pattern stays quick. */
const MAX_LINE = 240;
const COMMENT = /^(?:\/\/|#(?![\w[])|--(?:\s|$)|;;|%(?:\s|%|$))/;
const TODO = /(?:\/\/|\/?\*|#|--|;|%|^)\s?\s?@?(?:TODO|FIXME|HACK|XXX)\b/;
const DATA = anyOf({ literal: /^["'`\d[\]{}]|^-\d/, listedName: /^[\w$.]+(?: as [\w$]+)?,/, field: /^[\w$]+\??: / });
/** Perl's documentation, and Ruby's long comments. */
const POD = /^=(?:head\d|pod|over|item|begin)\b/;
const RUBY = /\.(?:rb|rake|gemspec|ru)$/;
/** In a shell, `/*)` is the arm of a case. */
const BLOCK_COMMENT = /^\/\*(?![^\s(]* ?[|)])/;
const DOCSTRING = /^(?:"""|''')/;

/** Tells code from comments by the marks that most languages share. */
export function readLines(source: string, path: string): Lines {
  const lines = source.split(/\r\n?|\n/);
  // A string that never ends was none, and must not hide the rest of the file.
  return sortLines(lines, path, quotingOf(path)) ?? sortLines(lines, path)!;
}

/** Undefined when the lines end inside a string. Without `quoting`, no string spans lines. */
function sortLines(lines: readonly string[], path: string, quoting?: Quoting): Lines | undefined {
  const code: CodeLine[] = [];
  const todos: Todo[] = [];
  const openStrings: string[] = [];
  /** What ends the comment that is open. */
  let closer: string | undefined;
  lines.forEach((whole, index) => {
    const line = whole.slice(0, MAX_LINE);
    const text = line.trim();
    if (!text) return;
    if (TODO.test(text)) todos.push({ line: index + 1, text });
    if (quoting && openStrings.length > 0) {
      followStrings(whole, openStrings, quoting);
    } else if (closer) {
      if (whole.includes(closer)) closer = undefined;
    } else if (BLOCK_COMMENT.test(text)) {
      if (!whole.includes("*/")) closer = "*/";
    } else if (POD.test(line)) {
      closer = RUBY.test(path) ? "=end" : "=cut";
    } else if (!COMMENT.test(text)) {
      if (quoting) followStrings(whole, openStrings, quoting);
      if (!DOCSTRING.test(text)) code.push({ number: index + 1, indent: indentOf(line), text });
    }
  });
  return openStrings.length === 0 ? { code, todos } : undefined;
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
