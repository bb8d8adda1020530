/** The block structure of GitHub's Markdown, as far as it decides what is code and what is HTML. */
import { BLANK } from "./html.ts";
import { type AfterParagraph, type Container, containerAt, type Leaf, leafAt, QUOTE } from "./line_starts.ts";

export interface Block {
  kind: Leaf["kind"] | "row";
  /** Whole lines, as written. */
  text: string;
  /** The same, with spaces in place of the marks of the quotes and lists around it. */
  bare: string;
  /** Of a table's row: how many cells show. */
  cells?: number;
  /** Of a fence that is still open where the text ends: the line that would close it. */
  closer?: string;
  /** The label of the footnote that it is part of. */
  footnote?: string;
}

type Line = Pick<Block, "text" | "bare">;

/** What parts the cells of a table's row. */
export const BAR = /(?<!\\)\|/;
const MAX_DEPTH = 100;
const EMPTY = /^[ \t]*[\r\n]/;

export function blocksOf(text: string): Block[] {
  const reader = new Reader();
  for (const line of text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []) reader.read(line);
  return reader.blocks;
}

class Reader {
  readonly blocks: Block[] = [];
  #containers: Container[] = [];
  /** The block that the next line may continue, and what ends it. */
  #open?: { block: Block; end?: RegExp };
  #previous: Line = { text: "", bare: "" };
  #footnotes = new Set<string>();

  read(text: string): void {
    // After one empty line, more of them open and close nothing.
    if (EMPTY.test(text) && EMPTY.test(this.#previous.text)) return extend(this.blocks.at(-1)!, { text, bare: text });
    const spaced = withoutTabs(text.replace(/[\r\n]+$/, ""));
    const lineWith = (rest: string): Line => ({ text, bare: bared(text, spaced.length - rest.length) });
    const { inner, depth } = this.#enter(spaced);
    const isInside = depth === this.#containers.length;
    const open = this.#open;
    if (open?.end && isInside) {
      extend(open.block, lineWith(inner));
      if (open.end.test(inner)) this.#close();
      return;
    }

    let after: AfterParagraph = "no";
    if (open?.block.kind === "paragraph") after = isInside ? "directly" : "lazily";
    const { added, rest } = containersAt(inner, after, MAX_DEPTH - depth);
    const leaf = leafAt(rest, added.length > 0 ? "no" : after);
    const line = lineWith(rest);
    const continues = !leaf && added.length === 0;
    if (continues && after !== "no") {
      const mayStartTable = after === "directly" && !rest.startsWith("    ");
      if (mayStartTable && isTableRule(line, this.#previous)) this.#startTable(open!.block, line);
      else extend(open!.block, line);
    } else {
      this.#close();
      for (const note of added.filter(({ footnote }) => footnote)) {
        // Only the first footnote of a label shows, so a later one gets a label that nothing can refer to.
        const label = note.footnote!.toLowerCase();
        if (this.#footnotes.has(label)) note.footnote = "]";
        this.#footnotes.add(label);
      }
      this.#containers = [...this.#containers.slice(0, depth), ...added];
      this.#start(line, leaf, continues && isInside ? open?.block.cells : undefined);
    }
    this.#previous = line;
  }

  /** What is left of a line inside the containers that it continues, and how many those are. */
  #enter(line: string): { inner: string; depth: number } {
    let [inner, depth] = [line, 0];
    for (const container of this.#containers) {
      const { indent } = container;
      if (indent === undefined) {
        const mark = QUOTE.exec(inner);
        if (!mark) break;
        inner = inner.slice(mark[0].length);
      } else if (BLANK.test(inner)) {
        if (container.empty) break;
        inner = "";
      } else {
        if (!BLANK.test(inner.slice(0, indent))) break;
        inner = inner.slice(indent);
        container.empty = false;
      }
      depth++;
    }
    return { inner, depth };
  }

  /** Without a leaf the line is ordinary text: a paragraph, or with `cells`, the next row of a table. */
  #start(line: Line, leaf: Leaf | undefined, cells: number | undefined): void {
    const block: Block = {
      kind: leaf?.kind ?? (cells ? "row" : "paragraph"),
      ...line,
      cells,
      footnote: this.#containers.findLast((container) => container.footnote)?.footnote,
      // A fence in a container ends with it, and needs no closing.
      closer: this.#containers.length === 0 ? leaf?.closer : undefined,
    };
    this.blocks.push(block);
    this.#open = leaf?.single ? undefined : { block, end: leaf?.end };
  }

  #close(): void {
    if (this.#open) this.#open.block.closer = undefined;
    this.#open = undefined;
  }

  /** The paragraph gives up its last line, which is the head of the table. */
  #startTable(paragraph: Block, rule: Line): void {
    const head = this.#previous;
    paragraph.text = paragraph.text.slice(0, -head.text.length);
    paragraph.bare = paragraph.bare.slice(0, -head.text.length);
    const row = { kind: "row", cells: cellsOf(rule).length, footnote: paragraph.footnote } as const;
    const block = { ...row, ...rule };
    this.blocks.push({ ...row, ...head }, block);
    this.#open = { block };
  }
}

/** The containers that a line opens, at most `max`, and what is left of it inside them. */
function containersAt(line: string, after: AfterParagraph, max: number): { added: Container[]; rest: string } {
  const added: Container[] = [];
  let rest = line;
  while (added.length < max) {
    const start = containerAt(rest, added.length > 0 ? "no" : after);
    if (!start) break;
    added.push(start.container);
    rest = rest.slice(start.width);
  }
  return { added, rest };
}

/** A row of dashes, with a cell for each one in the line before it. */
function isTableRule(line: Line, head: Line): boolean {
  if (!/^[\s|:-]+$/.test(line.bare)) return false;
  const cells = cellsOf(line);
  return cells.every((cell) => /^:?-+:?$/.test(cell.trim())) && cells.length === cellsOf(head).length;
}

function cellsOf({ bare }: Line): string[] {
  return bare.trim().replace(/^\||(?<!\\)\|$/g, "").split(BAR);
}

function extend(block: Block, { text, bare }: Line): void {
  block.text += text;
  block.bare += bare;
}

function withoutTabs(line: string): string {
  let gained = 0;
  return line.replace(/\t/g, (_, at: number) => {
    const width = 4 - (at + gained) % 4;
    gained += width - 1;
    return " ".repeat(width);
  });
}

/** The line with its first `columns` blanked. */
function bared(text: string, columns: number): string {
  let length = 0;
  for (let column = 0; column < columns; length++) column += text[length] === "\t" ? 4 - column % 4 : 1;
  return " ".repeat(length) + text.slice(length);
}
