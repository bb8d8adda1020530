const MAX_RULES = 500;
const MARK = /^[-!]?linguist-(?:generated|vendored)/;
const UNSET = /^[-!]|=false$/;

/**
 * What a `.gitattributes` file marks as generated or vendored, by the path from its own folder.
 * As in git, the last rule that matches decides.
 */
export function markedBy(text: string): (path: string) => boolean {
  const rules = text.split(/\r\n?|\n/).flatMap((line) => {
    const [glob = "", ...attributes] = line.trim().split(/\s+/);
    const mark = attributes.find((word) => MARK.test(word));
    if (!mark || glob.startsWith("#")) return [];
    const parts = (glob.includes("/") ? glob : `**/${glob}`).split("/").filter(Boolean);
    return [{ parts, isSet: !UNSET.test(mark) }];
  }).slice(0, MAX_RULES);
  return (path) => {
    const names = path.split("/");
    return rules.findLast(({ parts }) => fits(parts, names, "**", fitsName))?.isSet ?? false;
  };
}

function fitsName(glob: string, name: string): boolean {
  return fits(glob, name, "*", (wanted, letter) => wanted === "?" || wanted === letter);
}

/** Wildcard matching that only ever goes back to the latest star, so that no pattern takes exponential time. */
function fits(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  same: (wanted: string, item: string) => boolean,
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
