/** Where a model says that something stands. */
export interface Pointer {
  path: string;
  line?: number;
  test?: string;
}

/** The files that pointers name, as the commit has them, or as the base did if the change deletes them. */
export type Texts = ReadonlyMap<string, string>;

/** Reads `PATH`, `PATH:LINE`, `PATH:FIRST-LAST` and `PATH::TEST`, in backticks or not. */
export function readPointer(text: string): Pointer {
  const [place = "", ...names] = text.trim().replace(/^`([^`]*)`.*/s, "$1").split("::");
  const [, path = place, line] = /^(.+?)(?::|#L)(\d+)\b/.exec(place) ?? [];
  return { path: path.trim().replace(/^\.\//, ""), line: line ? Number(line) : undefined, test: names.at(-1)?.trim() };
}

export function exists({ path, line, test }: Pointer, texts: Texts): boolean {
  const text = texts.get(path);
  if (text === undefined) return false;
  if (line !== undefined && (line < 1 || line > text.trimEnd().split("\n").length)) return false;
  // A runner's name for a test may add its suites or its arguments.
  const name = test?.split(/ [>›] /).at(-1)?.replace(/\[.*\]$/, "").replace(/^\w+[.#](?=\w+$)/, "");
  return !name || text.replaceAll("\\", "").includes(name.replaceAll("\\", ""));
}
