import { anyOf } from "../../base/text/pattern.ts";
import { proseLines } from "../../core/trust/markdown.ts";

/** A heading or a task-list item, with what it lies under. */
export interface Entry {
  kind: "heading" | "task" | "done";
  text: string;
  /** Counted from 1. */
  line: number;
  /** A heading's level, or an item's indentation. */
  level: number;
  above?: Entry;
  /** An item's further lines and plain bullets. */
  details: string[];
}

interface Line {
  number: number;
  /** Trimmed. */
  text: string;
  indent: number;
  /** The mark that makes it an item of a list. */
  bullet?: string;
  followsText: boolean;
}

/** People leave out the space before a box. */
const BULLET = /^(?:[-*+•]|\d{1,9}[.)])(?:\s*(?=\[)|\s+|$)/;
/** With the ticks and brackets of other keyboards, and Kiro's star for "optional". What goes on as a link is no box. */
const BOX = /^[[［](\s?|[xXхХ✓✔~-])[\]］](?![(:[])(?: ?\\?\*(?=\s))?/;
/** `2.` or `2.1`, which is part of `2.` however it is indented. */
const NUMBER = /^(?:\*\*)?(?:Task )?(\d{1,4}(?:\.\d{1,4}){1,7}|\d{1,4}(?=[.):]))[.):]?(?:\*\*)?\s/i;
/** A note such as `_Requirements: 1.2_`, which is no part of a title. */
const NOTE =
  /(?:^|\s)[*_]{0,2}(?:Requirements?|Validates|Leverage)[*_]{0,2}:[*_\s]*(?:Req|\d)|^[*_]{1,2}\p{L}[\p{L}\d ]{0,30}[*_]{0,2}:/u;
/** One `#` without a space may be a tag or an issue. */
const HEADING_MARKS = anyOf({ spaced: /^#{1,6}(?=\s)/, unspaced: /^#{2,6}(?=\p{L})/u }, "u");

/** The headings and tasks of a Markdown document, in order. Code and comments hold none. */
export function outlineOf(document: string): Entry[] {
  const lines = proseOf(document);
  const reader = new Reader();
  lines.forEach((whole, index) => {
    const text = whole.trim();
    if (!text) return;
    const indent = whole.length - whole.trimStart().length;
    const followsText = Boolean(lines[index - 1]?.trim());
    reader.read({ number: index + 1, text, indent, bullet: BULLET.exec(text)?.[0], followsText }, lines[index + 1]);
  });
  return reader.entries;
}

class Reader {
  readonly entries: Entry[] = [];
  /** The headings and the tasks that the next line may lie under, outermost first. */
  #headings: Entry[] = [];
  #items: Entry[] = [];
  #inList = false;
  #byNumber = new Map<string, Entry>();

  read(line: Line, next: string | undefined): void {
    const isInItem = this.#inList && line.indent > 0;
    const mayBeHeading = line.bullet === undefined && !(isInItem && line.indent > 3);
    // Dashes below an item's text are a rule, and no underline.
    const heading = mayBeHeading && headingAt(line.text, isInItem ? "" : next);
    if (heading) this.#addHeading({ kind: "heading", ...heading, line: line.number, details: [] });
    else if (!isRule(line.text)) this.#addText(line);
  }

  #addHeading(heading: Entry): void {
    closeFrom(this.#headings, heading.level);
    heading.above = this.#headings.at(-1);
    this.#headings.push(heading);
    this.entries.push(heading);
    this.#items = [];
    this.#byNumber.clear();
    this.#inList = false;
  }

  #addText({ number, text, indent, bullet, followsText }: Line): void {
    const isItem = bullet !== undefined;
    // A line that wraps an item's text belongs to it, however it is indented.
    const isWrapped = !isItem && followsText;
    if (!isWrapped) closeFrom(this.#items, indent);
    this.#inList = isItem || (this.#inList && (isWrapped || indent > 0));
    const owner = this.#items.at(-1);
    const task = isItem && taskIn(text.slice(bullet.length));
    if (task) {
      const label = (NUMBER.exec(task.text) ?? NUMBER.exec(bullet))?.[1];
      const above = owner ?? this.#byNumber.get(label?.replace(/\.?\d+$/, "") ?? "") ?? this.#headings.at(-1);
      const entry = { ...task, level: indent, line: number, above };
      if (label) this.#byNumber.set(label, entry);
      this.#items.push(entry);
      this.entries.push(entry);
    } else if (owner && isWrapped && owner.details.length === 0 && text.search(NOTE) !== 0) owner.text += ` ${text}`;
    else owner?.details.push(isItem || followsText ? text : `\n${text}`);
  }
}

/** Nothing further can lie under the entries at this level or deeper. */
function closeFrom(open: Entry[], level: number): void {
  while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
}

function taskIn(item: string): Pick<Entry, "kind" | "text" | "details"> | undefined {
  const [box, tick] = BOX.exec(item) ?? [];
  if (!box) return undefined;
  const text = item.slice(box.length).trim();
  const note = text.search(NOTE);
  const [title, ...details] = note > 0 ? [text.slice(0, note), text.slice(note + 1)] : [text];
  return { kind: tick!.trim() ? "done" : "task", text: title, details };
}

/** One string for each line of the document, without front matter or quote marks, and with tabs as spaces. */
function proseOf(document: string): string[] {
  const text = document.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const frontMatter = /^---\n[\w-]+:[^]*?\n---\n/.exec(text)?.[0] ?? "";
  const rest = frontMatter.replace(/[^\n]+/g, "") + text.slice(frontMatter.length);
  return proseLines(rest).map((line) => line.replace(/^(?: {0,3}> ?)+/, "").replaceAll("\t", "    "));
}

function headingAt(text: string, next = ""): { text: string; level: number } | undefined {
  const marks = HEADING_MARKS.exec(text)?.[0];
  if (marks) return { text: text.slice(marks.length).replace(/\s#+$/, "").trim(), level: marks.length };
  const underline = /^(?:=+|--+)$/.exec(next.trim())?.[0];
  return underline && !isRule(text) ? { text, level: underline[0] === "=" ? 1 : 2 } : undefined;
}

function isRule(text: string): boolean {
  return /^[-=*_][-=*_\s]*$/.test(text);
}
