import { oneLine } from "../../base/text/printable.ts";
import { shownOfTag, withoutOpaque } from "./elements.ts";
import { spellInvisible, withoutInvisible } from "./invisible.ts";
import { labelKey, withoutHiddenLinkText } from "./links.ts";
import { type Piece, settled, splitMarkdown } from "./markdown.ts";

/** What a reader sees of this Markdown on GitHub's page. Code and visible text stay as written. */
export function visibleText(markdown: string): string {
  // Markup goes first: an invisible character before a fence makes it no fence.
  return settled(markdown, (text) => withoutInvisible(withoutHidden(text)));
}

/** A title is plain text, so only its characters can hide. */
export function visibleTitle(text: string): string {
  return withoutInvisible(oneLine(withoutInvisible(oneLine(text))));
}

function withoutHidden(markdown: string): string {
  const all = withoutOpaque(splitMarkdown(markdown.replace(/^\ufeff/, "")));
  const { pieces, used } = withoutHiddenLinkText(all);
  return pieces.map((piece) => {
    if (piece.footnote && !used.has(labelKey(`^${piece.footnote}`))) return "";
    // Only the first definition of a label counts.
    const isUsed = piece.kind === "definition" && used.delete(labelKey(piece.label!));
    return isUsed ? `[${piece.label}]: ${plainUrl(piece.url!) || "#"}` : shownOf(piece);
  }).join("");
}

function shownOf({ kind, text, url }: Piece): string {
  switch (kind) {
    case "prose":
      return spellInvisible(text);
    case "code":
    case "bracket":
      return text;
    case "fence":
      // Of the opening line, only the language has an effect.
      return text.replace(/^([^`~]*(?:`+|~+)[ \t]*)([^\r\n]*)/, (_, fence, info) => fence + languageOf(info));
    case "target":
      return `](${plainUrl(url!)})`;
    case "tag":
      return shownOfTag(text);
    case "comment":
    case "definition":
    case "surplus":
      return "";
  }
}

function languageOf(info: string): string {
  return /^\S{0,40}(?:\s*$)?/.exec(info)![0];
}

/** An address shows on hovering. One with spaces in it is a sentence. */
function plainUrl(url: string): string {
  return /\s/.test(url) ? "" : spellInvisible(url);
}
