import { tagName } from "./elements.ts";
import type { Piece } from "./markdown.ts";

/** A label such as `docs` or `rfc-3986`, as against one with room for a sentence. */
const SHORT_LABEL = /^\S{0,24}$/;
/** A label is a bracket, its text and a bracket. */
const LABEL_PIECES = 3;

/** Labels match whatever their case and spacing. */
export function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, " ").toLowerCase();
}

/** Drops the alt text of images, links without text and wordy labels. Also returns the labels that are still in use. */
export function withoutHiddenLinkText(all: readonly Piece[]): { pieces: Piece[]; used: Set<string> } {
  const urls = new Map(all.filter(({ label }) => label).reverse().map(({ label, url }) => [labelKey(label!), url!]));
  const pieces: Piece[] = [];
  const used = new Set<string>();
  /** Where in `pieces` the brackets lie that are not closed yet. */
  let open: number[] = [];
  /** An address is spelled out once, so that the text cannot grow. */
  const inlined = (piece: Piece, label: string): Piece => {
    const url = urls.get(label)!;
    urls.set(label, "#");
    return { ...piece, kind: "target", url };
  };

  for (let index = 0; index < all.length; index++) {
    let piece = all[index]!;
    if (piece.first) open = [];
    if (piece.kind === "bracket" && piece.text !== "]") open.push(pieces.length);
    const opener = piece.kind === "target" || isBracket(piece, "]") ? open.pop() : undefined;
    if (opener === undefined) {
      if (isEmptyAnchor(pieces.at(-1), piece)) pieces.pop();
      else pieces.push(piece);
      continue;
    }

    const isImage = pieces[opener]!.text === "![";
    // Text with markup in it is neither empty nor a label.
    const text = pieces.length - opener <= 2 ? labelKey(pieces[opener + 1]?.text ?? "") : undefined;
    const isTextHidden = isImage || text === "";
    if (piece.kind === "bracket") {
      const label = labelAfter(all, index);
      if (label && urls.has(label) && (isTextHidden || !SHORT_LABEL.test(label))) {
        piece = inlined(piece, label);
        index += LABEL_PIECES;
      } else if (text && isImage && urls.has(text)) piece = inlined(piece, text);
      else if (text) used.add(text);
    }
    if (piece.kind !== "target" || !isTextHidden) pieces.push(piece);
    else if (isImage) pieces.splice(opener + 1, Infinity, piece);
    else pieces.splice(opener);
  }
  return { pieces, used };
}

function isBracket(piece: Piece | undefined, text: string): boolean {
  return piece?.kind === "bracket" && piece.text === text;
}

/** The label in `[text][label]`, given the place of the first `]`. */
function labelAfter(pieces: readonly Piece[], index: number): string | undefined {
  return isBracket(pieces[index + 1], "[") && isBracket(pieces[index + LABEL_PIECES], "]")
    ? labelKey(pieces[index + 2]!.text)
    : undefined;
}

function isEmptyAnchor(before: Piece | undefined, piece: Piece): boolean {
  if (before?.kind !== "tag" || piece.kind !== "tag") return false;
  return before.text[1] !== "/" && tagName(before.text) === "a" && /^<\/a\s*>$/i.test(piece.text);
}
