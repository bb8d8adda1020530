/** A command line that can be pasted into a POSIX shell. */
export function shellLine(argv: readonly string[]): string {
  return argv.map((word) => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}

/** Splits a command into words, honouring quotes and nothing else: no shell ever sees it. */
export function shellWords(line: string): string[] {
  const words = line.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** Has `sh` start a program, for a verb whose permissions name the shell and cannot name that program's path. */
export function byShell(argv: readonly string[]): string[] {
  return ["sh", "-c", 'exec "$@"', "sh", ...argv];
}
