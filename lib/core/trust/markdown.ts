import { longestBackticks } from "../../base/text/code_span.ts";
import { BAR, type Block, blocksOf } from "./blocks.ts";
import { htmlMarks, inlineMarks, type Mark, paragraphMarks } from "./inline.ts";

export interface Piece extends Pick<Mark, "url" | "label">, Pick<Block, "closer" | "footnote"> {
  /** `code` is a span or an indented line; `surplus` is the cells of a row that its table has no column for. */
  kind: "prose" | "fence" | "surplus" | Mark["kind"];
  text: string;
  /** It is the first piece of its block. */
  first?: boolean;
}

const CODE_BLOCKS: Partial<Record<Block["kind"], Piece["kind"]>> = { fence: "fence", indented: "code" };

/** Splits Markdown into code, prose and the markup in that prose, in linear time. Joined, the pieces are the text. */
export function splitMarkdown(text: string): Piece[] {
  const pieces: Piece[] = [];
  /** Raw HTML that was left open. It swallows the page, or if it is a comment, as far as the next block that ends one. */
  let open: Piece["kind"] | undefined;
  for (const block of blocksOf(text)) {
    const first = pieces.length;
    const add = (piece: Piece): void => {
      const shown = open ? { kind: "comment" as const, text: piece.text } : piece;
      if (piece.text) pieces.push({ ...shown, footnote: block.footnote, first: pieces.length === first });
    };
    let at = 0;
    for (const { kind, start, end, url, label, endless } of marksOf(block)) {
      add({ kind: "prose", text: block.text.slice(at, start) });
      if (endless) open ??= kind;
      add({ kind, text: block.text.slice(start, end), url, label });
      const endsComment = block.kind === "html" && !block.footnote && block.text.endsWith("-->", end);
      if (open === "comment" && kind === "comment" && endsComment) open = undefined;
      at = end;
    }
    add({ kind: CODE_BLOCKS[block.kind] ?? "prose", text: block.text.slice(at), closer: block.closer });
  }
  return pieces;
}

type Stretch = Omit<Mark, "kind"> & Pick<Piece, "kind">;

function marksOf({ kind, bare, cells }: Block): Stretch[] {
  if (kind === "html") return htmlMarks(bare);
  if (kind === "row") return rowMarks(bare, cells!);
  return kind === "paragraph" ? paragraphMarks(bare) : [];
}

/** A row is cut into cells before anything else is read, so not even a code span crosses a bar. */
function rowMarks(row: string, cells: number): Stretch[] {
  let at = /^\s*\|/.exec(row)?.[0].length ?? 0;
  const marks = row.slice(at).split(BAR, cells).flatMap((cell) => {
    const from = at;
    at += cell.length + 1;
    return inlineMarks(cell).map((mark) => ({ ...mark, start: from + mark.start, end: from + mark.end }));
  });
  const end = row.trimEnd().length;
  return at < end ? [...marks, { kind: "surplus", start: at, end }] : marks;
}

/** The lines of a text, with fenced code and HTML comments blanked so that line numbers hold. */
export function proseLines(text: string): string[] {
  return splitMarkdown(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"))
    .map(({ kind, text }) => kind === "fence" || kind === "comment" ? text.replace(/[^\n]+/g, "") : text)
    .join("").split("\n");
}

const MAX_PASSES = 5;

/** Taking markup out can make new markup of what was around it, so this repeats. Text that keeps changing is fenced. */
export function settled(text: string, change: (text: string) => string): string {
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = change(text);
    if (next === text) return text;
    text = next;
  }
  return fenced(text);
}

/** The text as one block of code, in which nothing is markup. */
export function fenced(text: string): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}\n${text}\n${fence}`;
}
