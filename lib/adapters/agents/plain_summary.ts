/** Finds the summary with which a command of the operator's ends its output. */

const MAX_CHARACTERS = 4_000;
export const SUMMARY_MARK = /^\W{0,4}(?:AFK|POLAKO): SUMMARY\b:?/m;
/** JSON, what git says of a commit, and a verdict's own line. */
const NO_PROSE =
  /^\s*(?:[{}]|\[.* [\da-f]{7,}\] |\d+ files? changed|(?:create|delete) mode \d)|^\W{0,4}(?:AFK|POLAKO): /;
/** A paragraph that ends as a sentence does, or that is a Markdown heading or list. */
const PROSE = /[.:!?]$|^(?:#+|[-*]|\d+\.) /;

/** What follows a line `POLAKO: SUMMARY`, or else the last paragraph with the prose that leads up to it. */
export function plainSummary(output: string): string {
  const parts = output.replaceAll("\r\n", "\n").split(SUMMARY_MARK);
  const paragraphs = parts.at(-1)!.split("\n").map((line) => NO_PROSE.test(line) ? "\n\0\n" : line.trimEnd()).join("\n")
    .split(/\n{2,}/).map((paragraph) => paragraph.trim()).filter(Boolean);
  while (paragraphs.at(-1) === "\0") paragraphs.pop();
  const start = parts.length > 1 ? 0 : paragraphs.slice(0, -1).findLastIndex((each) => !PROSE.test(each)) + 1;
  const kept = paragraphs.slice(start).filter((paragraph) => paragraph !== "\0");
  // A paragraph of that length is a log.
  while (parts.length === 1 && kept.join("\n\n").length > MAX_CHARACTERS) kept.shift();
  return kept.join("\n\n");
}
