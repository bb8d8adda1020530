/** Reads the labels of an issue template line by line, so that one whose YAML is broken elsewhere still gives them. */

const FRONT_MATTER = /^\s*---[ \t]*\n([^]*?)\n(?:---|$)/;
/** The dash of a list's item, or the `>` or `|` before a block of text. */
const LEADING_MARK = /^\s*(- |[>|][+-]?$)/;
/** A line that is not indented, a comment, a list's item or its end; or the next document. */
const NEXT_KEY = /^[^\s#\]-]|^---/;
/** Quoted text is captured, because a `#` in it starts no comment. */
const QUOTED_OR_COMMENT = /("[^"]*"|'[^']*')|(?:^|\s)#.*/g;

/** The labels that an issue template or form applies to whatever is filed with it. */
export function labelsOfTemplate(path: string, text: string): string[] {
  const clean = plainLines(text);
  const yaml = /\.md$/i.test(path) ? FRONT_MATTER.exec(clean)?.[1] ?? "" : clean;
  return valueLines(yaml, "labels").flatMap((line) => line.replace(LEADING_MARK, "").split(/[,[\]]/))
    .map((name) => name.trim().replace(/^["'\s]+|["'\s]+$/g, "")).filter(Boolean);
}

function plainLines(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** The rest of a key's line and the lines under it, without comments. */
function valueLines(yaml: string, key: string): string[] {
  const lines = yaml.split("\n");
  const start = new RegExp(`^["']?${key}["']?[ \\t]*:`, "i");
  const at = lines.findIndex((line) => start.test(line));
  if (at < 0) return [];
  const end = lines.findIndex((line, index) => index > at && NEXT_KEY.test(line));
  return lines.slice(at, end < 0 ? undefined : end)
    .map((line) => line.replace(start, "").replace(QUOTED_OR_COMMENT, "$1"));
}
