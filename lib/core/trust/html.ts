/** HTML as Markdown's grammar has it. */
import { anyOf } from "../../base/text/pattern.ts";

const SPACE = /[ \t\r\n\f\v]/.source;
const NAME = /[A-Za-z][A-Za-z0-9-]*/.source;
const VALUE = anyOf({ unquoted: /[^ \t\r\n\f\v"'=<>`]+/, singleQuoted: /'[^']*'/, doubleQuoted: /"[^"]*"/ }).source;
const ATTRIBUTE = `${SPACE}+[A-Za-z_:][\\w.:-]*(?:${SPACE}*=${SPACE}*(?:${VALUE}))?`;

/** The source of a pattern for an opening or closing tag. */
export const TAG = `<${NAME}(?:${ATTRIBUTE})*${SPACE}*/?>|</${NAME}${SPACE}*>`;

export const BLANK = /^[ \t]*$/;

const BLOCK_TAGS =
  "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|" +
  "dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|" +
  "link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|section|source|summary|table|tbody|td|tfoot|th|" +
  "thead|title|tr|track|ul";

/** How an HTML block starts, and the line that ends it. */
export const HTML_BLOCKS: readonly { start: RegExp; end: RegExp }[] = [
  { start: /^ {0,3}<(?:script|pre|style|textarea)(?:[ >]|$)/i, end: /<\/(?:script|pre|style|textarea)>/i },
  { start: /^ {0,3}<!--/, end: /-->/ },
  { start: /^ {0,3}<\?/, end: /\?>/ },
  { start: /^ {0,3}<!\[CDATA\[/, end: /\]\]>/ },
  { start: /^ {0,3}<![A-Z]/, end: />/ },
  { start: new RegExp(`^ {0,3}</?(?:${BLOCK_TAGS})(?:[ >]|/>|$)`, "i"), end: BLANK },
];

/** Any tag alone on its line starts a block too, but not in the middle of a paragraph. */
export const LONE_TAG = new RegExp(`^ {0,3}(?:${TAG}) *$`);
