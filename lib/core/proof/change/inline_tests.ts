/** Tests that lie in the file that they test, as Rust, Zig, D and Vitest allow. */

/** A source file taken apart. Its tests can follow any other version's code. */
export interface Parts {
  code: string;
  tests: string;
  /** Tests inside another item, such as a module. They stay in `code`, as they mean nothing elsewhere. */
  nested: string;
}

interface Language {
  file: RegExp;
  /** What a line starts with, if a test or a test's helper begins there. */
  start: RegExp;
  /** Comments and literals, whose brackets do not count, and then the brackets and semicolons that do. */
  tokens: RegExp;
}

const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\]|\\[^])*"?/.source;
const tokens = (literals: RegExp): RegExp => new RegExp(`${literals.source}|${COMMENT_OR_STRING}|[{}()[\\];\\n]`, "g");
const CHARACTER = /'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'/u.source;

const LANGUAGES: Language[] = [{
  file: /\.rs$/,
  start: /#\[(?:cfg\((?:all\((?:[^()\n]*, *)?)?test\b|(?:\w+::)?(?:test|rstest)\b)/y,
  tokens: tokens(new RegExp(`\\b[bc]?r(#*)"[^]*?(?:"\\1|$)|${CHARACTER}`)),
}, {
  file: /\.(?:zig|d)$/,
  start: /(?:test|(?:@\w+ |pure |nothrow )*unittest)(?=\s*["{]| \w+ \{)/y,
  tokens: tokens(new RegExp(`\\\\\\\\.*|${CHARACTER}`)),
}, {
  file: /\.[cm]?[jt]sx?$/,
  start: /if \(import\.meta\.vitest\)/y,
  tokens: tokens(/'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\[^])*`?/),
}];

/** Attributes and doc comments at the end of some code, which belong to the item that follows. */
const PREAMBLE = /^(?:#\[.*\]|\/\/\/.*)\r?$/;

export function splitTests(path: string, text: string): Parts {
  const language = LANGUAGES.find(({ file, start }) => file.test(path) && new RegExp(start.source).test(text));
  const parts: Parts = { code: "", tests: "", nested: "" };
  let done = 0;
  for (const { from, to, isNested } of language ? testItems(text, language) : []) {
    const start = isNested ? from : withPreamble(text, from, done);
    parts[isNested ? "nested" : "tests"] += `${text.slice(start, to)}\n`;
    parts.code += text.slice(done, isNested ? to : start);
    done = to;
  }
  return { ...parts, code: parts.code + text.slice(done) };
}

/** Each item that starts as a test does, up to its closing brace or its semicolon. */
function testItems(text: string, { start, tokens }: Language): { from: number; to: number; isNested: boolean }[] {
  const items = [];
  let depth = 0;
  let open: { from: number; depth: number } | undefined;
  const lineStarts = (from: number): void => {
    start.lastIndex = from;
    while (/[ \t\ufeff]/.test(text[start.lastIndex] ?? "")) start.lastIndex++;
    if (!open && start.test(text)) open = { from, depth };
  };
  lineStarts(0);
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === "\n") lineStarts(index + 1);
    else if ("{([".includes(token)) depth++;
    else if ("})]".includes(token)) depth--;
    const isEnd = (token === "}" && text[index + 1] !== ";") || token === ";";
    if (!open || depth > open.depth || (depth === open.depth && !isEnd)) continue;
    items.push({ from: open.from, to: index + 1, isNested: open.depth !== 0 });
    open = undefined;
  }
  return items;
}

function withPreamble(text: string, from: number, limit: number): number {
  while (from > limit + 1) {
    const previous = text.lastIndexOf("\n", from - 2) + 1;
    if (previous < limit || !PREAMBLE.test(text.slice(previous, from - 1))) break;
    from = previous;
  }
  return from;
}

/** One version's code with another's tests. */
export function joinTests(code: string, tests: string): string {
  return [code.trimEnd(), tests.trimEnd()].filter(Boolean).join("\n\n") + "\n";
}

/** Rust compiles a file only if its parent declares it, so the tests of a new file need these lines too. */
export function moduleDeclarations(code: string): string[] {
  return code.match(/^(?:pub(?:\([\w ]+\))? )?mod \w+;/gm) ?? [];
}

/** A line of an example that runs as a test. It lies in a comment on the code, and cannot be taken from it. */
export const DOC_TEST = /^\s*(?:>>> |iex(?:\(\d+\))?> |\/\/[/!] *(?:# )?assert)/;
