/** Source code as lines that can be compared: without indentation, blank lines or comments. */

/** An attribute, `#!` and the directives of C and Go are code. */
const LINE_COMMENT =
  /^(?:\/\/(?!go:)|#(?:\s|#|$|\[[ [])|#(?![[!]|include|define|if|el|endif|undef|pragma|import)\w.* .*[^;{]$|-- )/;

export interface Line {
  text: string;
  indent: number;
}

export function codeLines(source: string): Line[] {
  let isInComment = false;
  return source.split("\n").flatMap((line) => {
    const text = line.trim();
    if (isInComment || text.startsWith("/*")) {
      isInComment = !text.includes("*/");
      const rest = isInComment ? "" : text.slice(text.indexOf("*/") + 2).trim();
      return rest ? [{ text: rest, indent: line.search(/\S/) }] : [];
    }
    return text === "" || LINE_COMMENT.test(text) ? [] : [{ text, indent: line.search(/\S/) }];
  });
}

export function codeOf(source: string): string[] {
  return codeLines(source).map(({ text }) => text);
}

export interface Difference {
  removed: string[];
  added: string[];
}

/** The lines that only one side has. A line that moved is on both. */
export function difference(before: readonly string[], after: readonly string[]): Difference {
  return { removed: without(before, after), added: without(after, before) };
}

function without(lines: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const amount = left.get(line) ?? 0;
    left.set(line, amount - 1);
    return amount <= 0;
  });
}

/** Whether a line says anything: a bracket or an `end` alone does not. */
export function isSubstantial(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line) && !/^(?:end|pass|fi|done)$/.test(line);
}

/** The words of a source file's code, among which are the names of the files that it reads. */
export function namesIn(source: string): string[] {
  return codeOf(source).join("\n").match(/[\w.-]+/g) ?? [];
}
