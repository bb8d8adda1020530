/** Follows the strings that may span lines, so that their text is not taken for code. */
import { anyOf } from "../../base/text/pattern.ts";

/** How a language writes them. */
export interface Quoting {
  /** A line without this opens none. */
  opener: RegExp;
  /** In code: each mark that opens or closes something, and each stretch in which a quote means nothing. */
  inCode: RegExp;
  /** The same, inside backticks. */
  inBackticks?: RegExp;
}

const QUOTES = ["`", '"""', "'''"];
const SHORT = { escape: /\\./, double: /"[^"\\]*(?:\\.[^"\\]*)*"/, single: /'[^'\\]*(?:\\.[^'\\]*)*'/ };
const COMMENTS = { toLineEnd: /\/\/.*/, block: /\/\*.*?(?:\*\/|$)/ };
/** A slash divides, unless it stands where a value begins. */
const REGEXP = /(?:^|[(,=:!&|?[>]|return) *\/(?![/*])(?:\\.|\[(?:\\.|[^\]\\]){0,80}\]|[^/\\[]){1,240}\//;

const JAVASCRIPT: Quoting = {
  opener: /`/,
  inCode: anyOf({ ...SHORT, ...COMMENTS, REGEXP, marks: /[`{}]/ }, "g"),
  inBackticks: /\\.|`|\$\{/g,
};
const GO: Quoting = { opener: /`/, inCode: anyOf({ ...SHORT, ...COMMENTS, marks: /`/ }, "g"), inBackticks: /`/g };
const TRIPLE_QUOTES: Quoting = {
  opener: /"""|'''/,
  inCode: anyOf({ marks: /"""|'''/, ...SHORT, comment: /(?:#|\/\/) .*/ }, "g"),
};

export function quotingOf(path: string): Quoting {
  if (/\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/i.test(path)) return JAVASCRIPT;
  return path.endsWith(".go") ? GO : TRIPLE_QUOTES;
}

/** Brings `open` up to date with one more line. It holds the marks that are not closed yet, outermost first. */
export function followStrings(line: string, open: string[], quoting: Quoting): void {
  if (open.length === 0 && !quoting.opener.test(line)) return;
  for (let at = 0;;) {
    const inside = open.at(-1);
    const pattern = patternFor(inside, quoting);
    pattern.lastIndex = at;
    const mark = pattern.exec(line)?.[0];
    if (mark === undefined) return;
    at = pattern.lastIndex;
    if (mark === "}" || (mark === inside && QUOTES.includes(mark))) open.pop();
    else if (QUOTES.includes(mark) || mark === "${" || (mark === "{" && inside)) open.push(mark);
  }
}

function patternFor(inside: string | undefined, { inCode, inBackticks }: Quoting): RegExp {
  if (inside === '"""') return /"""/g;
  if (inside === "'''") return /'''/g;
  return inside === "`" ? inBackticks! : inCode;
}
