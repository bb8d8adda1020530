import { eastAsianWidth } from "get-east-asian-width";

/** What joins the character before it: an accent, a skin tone, the further parts of an emoji. */
const JOINED = /(?<=\p{Emoji}\ufe0f?)\u200d.|\p{Emoji_Modifier}|(?!\ufe0f)[\p{Mn}\p{Me}\p{Cf}]/gu;

/** How many of a terminal's columns the text takes. */
export function widthOf(text: string): number {
  const shown = text.replace(JOINED, "").replace(/.\ufe0f+/gu, "  ");
  return [...shown].reduce((width, character) => width + eastAsianWidth(character.codePointAt(0)!), 0);
}
