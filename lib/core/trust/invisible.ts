/** Includes every control character but tab and line ends. */
const INVISIBLE = /(?:[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]|[^\P{Cc}\t\n\r])+/gu;
/** A mathematical sign beyond ASCII. */
const MATH_SIGN = /[^\p{ASCII}\P{Sm}]/u;
const KEYCAP = "\u20e3";
/** Scripts whose letters change shape where they join. */
const JOINING =
  /[\p{scx=Arabic}\p{scx=Syriac}\p{scx=Mongolian}\p{scx=Nko}\u0900-\u0dff\p{sc=Myanmar}\p{sc=Khmer}\p{sc=Tibetan}]/u;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
const PICTURE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]/u;

/** What may start a run, by what it does. */
const EMOJI_STYLE = /^[\ufe0e\ufe0f]/;
const EMOJI_STYLE_AND_JOINER = /^[\ufe0e\ufe0f]?\u200d?/;
const KEYCAP_STYLE = /^\ufe0f/;
const HAN_VARIANT = /^[\ufe00-\ufe02\u{e0100}-\u{e011f}]/u;
const MATH_VARIANT = /^\ufe00/;
const LETTER_SHAPER = /^(?:\u200c|\u200d|[\u180b-\u180f])/;
const DIRECTION_MARK = /^[\u200e\u200f\u061c]/;
/** England, Scotland and Wales are the only flags that are spelled in tag characters. */
const FLAGS = ["gbeng", "gbsct", "gbwls"].map((code) =>
  String.fromCodePoint(...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f)
);

/** Drops characters that show nothing, but for those that shape their neighbours. */
export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, (run: string, at: number) => {
    const before = [...text.slice(Math.max(0, at - 2), at)].at(-1) ?? "";
    const [after = ""] = text.slice(at + run.length, at + run.length + 2);
    return acting(run, before, after);
  });
}

/** The start of a run that has an effect between these two characters. */
function acting(run: string, before: string, after: string): string {
  const start = (pattern: RegExp): string => pattern.exec(run)?.[0] ?? "";
  const flag = before === "🏴" && FLAGS.find((tags) => run.startsWith(tags));
  if (flag) return flag;
  if (PICTURE.test(before)) return start(PICTURE.test(after) ? EMOJI_STYLE_AND_JOINER : EMOJI_STYLE);
  if (after === KEYCAP) return start(KEYCAP_STYLE);
  if (/\p{sc=Han}/u.test(before)) return start(HAN_VARIANT);
  if (MATH_SIGN.test(before)) return start(MATH_VARIANT);
  const shaper = JOINING.test(before) ? start(LETTER_SHAPER) : "";
  return shaper || (RIGHT_TO_LEFT.test(before + after) ? start(DIRECTION_MARK) : "");
}

const INVISIBLE_ENTITIES =
  "shy|zwnj|zwj|lrm|rlm|ZeroWidthSpace|NoBreak|af|ApplyFunction|it|InvisibleTimes|ic|InvisibleComma|Negative[A-Za-z]{4,8}Space";
const ENTITY = new RegExp(`&(?:#(\\d+);?|#[xX]([0-9a-fA-F]+);?|(${INVISIBLE_ENTITIES});)`, "g");
const SHAPING: Record<string, string> = { zwnj: "\u200c", zwj: "\u200d", lrm: "\u200e", rlm: "\u200f" };

/** Turns the entities of invisible characters into those characters, for `withoutInvisible` to judge. */
export function spellInvisible(text: string): string {
  return text.replace(ENTITY, (entity, decimal?: string, hex?: string, name?: string) => {
    if (name) return SHAPING[name] ?? "";
    const code = decimal ? Number(decimal) : parseInt(hex!, 16);
    const character = code <= 0x10ffff ? String.fromCodePoint(code) : "";
    return character.search(INVISIBLE) === 0 ? character : entity;
  });
}
