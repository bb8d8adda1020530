/** The little YAML that setup reads: top-level keys of issue templates and workflows. */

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

/** The name by which `workflow_run` knows a workflow, if it runs for pushes or pull requests. */
export function nameOfCheckWorkflow(path: string, text: string): string | undefined {
  const yaml = plainLines(text);
  if (!/\b(push|pull_request)\b/.test(valueLines(yaml, "on").join("\n"))) return undefined;
  const name = valueLines(yaml, "name").map((line) => line.trim()).filter(Boolean).join(" ");
  return name.replace(/^(["'])(.*)\1$/, "$2") || path;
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
