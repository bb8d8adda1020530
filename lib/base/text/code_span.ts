/** Anyone's text as one line of Markdown code, where it mentions nobody and renders nothing. */
export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, " ");
  const fence = "`".repeat(longestBackticks(line) + 1);
  return line.includes("`") ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

/** The length of the longest run of backticks. Only a longer one can enclose the text. */
export function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}
