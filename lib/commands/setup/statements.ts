/** Splits a shell file into statements and words. The words keep their quotes. */

export interface Statement {
  line: number;
  words: string[];
}

const BLANK = String.raw`(?:[^\S\n]|\\\n)+`;
const COMMENT = "#.*";
const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\[^])*"`;
const EXPANSION = String.raw`\$\([^()]*\)|\$\{[^{}]*\}|\x60[^\x60]*\x60`;
const WORD = String.raw`(?:${QUOTED}|${EXPANSION}|\\[^]|[^\s;'"\\])+`;
const TOKEN = new RegExp(String.raw`${BLANK}|${COMMENT}|([\n;])|(${WORD})`, "y");

/** `stoppedAt` is the line of an open quote or a here-document, from which nothing was read. */
export function statementsOf(text: string): { statements: Statement[]; stoppedAt?: number } {
  const statements: Statement[] = [];
  let current: Statement | undefined;
  let line = 1;
  TOKEN.lastIndex = 0;
  while (TOKEN.lastIndex < text.length) {
    const [token, end, word] = TOKEN.exec(text) ?? [];
    if (token === undefined || word?.startsWith("<<")) {
      return { statements: statements.filter((statement) => statement !== current), stoppedAt: line };
    }
    if (word && current) current.words.push(word);
    else if (word) {
      current = { line, words: [word] };
      statements.push(current);
    }
    if (end && !isAndOr(current?.words.at(-1))) current = undefined;
    line += token.split("\n").length - 1;
  }
  return { statements };
}

export function isAndOr(word: string | undefined): boolean {
  return word === "&&" || word === "||";
}

/** How many blocks a statement opens. A keyword is one only where a command would stand. */
export function blocksOpened({ words }: Statement): number {
  const command = words.find((word) => !/^(then|else|do)$/.test(word)) ?? "";
  const braces = words.filter((word) => /^(\w+\(\))?\{$/.test(word)).length;
  return /^(if|case|for|while|until)$/.test(command) ? braces + 1 : braces;
}

export function closesBlock({ words }: Statement): boolean {
  return /^(fi|esac|done|\})$/.test(words[0]!);
}
