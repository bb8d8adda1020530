import { spellInvisible } from "./invisible.ts";
import type { Piece } from "./markdown.ts";

/** The tags that GitHub lets through. Any other shows nothing, although what it encloses does. */
const SHOWN = new Set(
  ("a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img ins kbd li ol p pre q rt ruby s samp " +
    "span strike strong sub summary sup table tbody td tfoot th thead tr tt ul var").split(" "),
);
/** Elements whose contents do not show. */
const OPAQUE = new Set("audio math noscript rp svg template video".split(" "));
/** GitHub prints these tags as text, and so shows what they enclose. */
const PRINTED = new Set("iframe noembed noframes plaintext script style textarea title xmp".split(" "));

export function tagName(tag: string): string {
  return /^<\/?([^\s/>]*)/.exec(tag)![1]!.toLowerCase();
}

/** A tag without its attributes, but for an address. */
export function shownOfTag(tag: string): string {
  const name = tagName(tag);
  if (PRINTED.has(name)) return tag.includes("<", 1) ? `<${name}>` : tag;
  if (!SHOWN.has(name)) return "";
  if (/^<\/?\w+ ?\/?>$/.test(tag)) return tag;
  if (tag.startsWith("</")) return `</${name}>`;
  const attribute = { a: "href", img: "src" }[name];
  const url = attribute && new RegExp(`\\s${attribute}=(?:"([^\\s"<>]+)"|'([^\\s"'<>]+)')`, "i").exec(tag);
  return url ? `<${name} ${attribute}="${spellInvisible(url[1] ?? url[2]!)}">` : `<${name}>`;
}

/** Drops opaque elements with all that they enclose. One that is never closed takes the rest of its block or page. */
export function withoutOpaque(pieces: readonly Piece[]): Piece[] {
  const lastClosed = new Map<string, number>();
  pieces.forEach(({ kind, text }, index) => {
    if (kind === "tag" && text[1] === "/") lastClosed.set(tagName(text), index);
  });
  let inside: { name: string; depth: number; toBlockEnd: boolean } | undefined;
  return pieces.filter((piece, index) => {
    const name = piece.kind === "tag" ? tagName(piece.text) : "";
    const closes = piece.text[1] === "/";
    if (inside?.toBlockEnd && piece.first) inside = undefined;
    if (inside) {
      if (name === inside.name) inside.depth += closes ? -1 : 1;
      if (inside.depth === 0) inside = undefined;
      return false;
    }
    if (closes || !OPAQUE.has(name)) return true;
    const isClosed = (lastClosed.get(name) ?? -1) > index;
    inside = { name, depth: 1, toBlockEnd: !isClosed && !piece.first && name !== "template" };
    return false;
  });
}
