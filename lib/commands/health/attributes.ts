const FILE = ".gitattributes";
const MAX_RULES = 500;
/** Git ignores a line of this length. */
const LONG_LINE = 2_048;
const MARKS = ["linguist-generated", "linguist-vendored"];
const SETTING = /^([-!]?)([^=]*)(?:=(.*))?$/s;
/** An escaped letter, a class in brackets, or any one letter. */
const GLOB_PIECE = /\\.|\[[!^]?.[^\]]*\]|./g;

interface Rule {
  /** The pieces of each name in the pattern. */
  names: (readonly string[])[];
  marks: Map<string, boolean>;
}

/** Stands for any number of folders. */
const ANY_FOLDERS = ["**"];

/** What a repository's `.gitattributes` files mark as generated or vendored. */
export class Attributes {
  #rulesByFolder = new Map<string, Rule[]>();

  add(path: string, text: string): void {
    const rules = text.split(/\r\n?|\n/).flatMap(ruleOf).slice(0, MAX_RULES);
    if (rules.length > 0) this.#rulesByFolder.set(path.slice(0, -FILE.length), rules);
  }

  /** As in git, each mark is decided alone: by the last rule that matches, in the nearest file that has one. */
  marks(path: string): boolean {
    const names = path.split("/");
    const decided = new Map<string, boolean>();
    let folder = "";
    names.forEach((name, depth) => {
      const rest = names.slice(depth);
      for (const rule of this.#rulesByFolder.get(folder) ?? []) {
        if (fits(rule.names, rest, ANY_FOLDERS, fitsName)) {
          rule.marks.forEach((isSet, mark) => decided.set(mark, isSet));
        }
      }
      folder += `${name}/`;
    });
    return [...decided.values()].includes(true);
  }
}

export function isAttributesPath(path: string): boolean {
  return path === FILE || path.endsWith(`/${FILE}`);
}

/** Whether an archive, which is sorted by name, may list a `.gitattributes` that speaks of this file after it. */
export function precedesAttributes(path: string): boolean {
  return path.split("/").some((name) => name < FILE);
}

function ruleOf(line: string): Rule | [] {
  const [glob = "", ...settings] = line.trim().split(/\s+/);
  // A rule for a folder does not reach the files in it.
  if (glob.startsWith("#") || glob.endsWith("/") || line.length >= LONG_LINE) return [];
  const marks = new Map<string, boolean>();
  for (const setting of settings) {
    const [, unset, mark = "", value] = SETTING.exec(setting) ?? [];
    if (MARKS.includes(mark)) marks.set(mark, !unset && value !== "false");
  }
  if (marks.size === 0) return [];
  const names = (glob.includes("/") ? glob : `**/${glob}`).replaceAll("[[:space:]]", " ").split("/").filter(Boolean);
  if (names.at(-1) === "**") names.push("*");
  return { names: names.map((name) => name === "**" ? ANY_FOLDERS : name.match(GLOB_PIECE) ?? []), marks };
}

function fitsName(pieces: readonly string[], name: string): boolean {
  return fits(pieces, name, "*", fitsLetter);
}

function fitsLetter(piece: string, letter: string): boolean {
  if (piece.length === 1) return piece === "?" || piece === letter;
  if (piece[0] === "\\") return piece[1] === letter;
  const isNegated = piece[1] === "!" || piece[1] === "^";
  const ranges = piece.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/g);
  return ranges.some(([, from, to = from]) => from! <= letter && letter <= to!) !== isNegated;
}

/** Wildcard matching that only ever goes back to the latest star, so that no pattern takes exponential time. */
function fits<Wanted>(
  pattern: readonly Wanted[],
  items: ArrayLike<string>,
  star: Wanted,
  same: (wanted: Wanted, item: string) => boolean,
): boolean {
  let [at, item] = [0, 0];
  /** Where the pattern goes on after its latest star, and the first item that the star has not taken. */
  let retry: { at: number; item: number } | undefined;
  while (item < items.length) {
    if (pattern[at] === star) {
      at++;
      retry = { at, item };
    } else if (at < pattern.length && same(pattern[at]!, items[item]!)) {
      at++;
      item++;
    } else if (retry) {
      retry.item++;
      ({ at, item } = retry);
    } else return false;
  }
  while (pattern[at] === star) at++;
  return at === pattern.length;
}
