/** Long regular expressions, built of parts. The keys only name the parts, and `flags` replace the parts' own. */

/** Matches what any part does. The first one that fits wins. */
export function anyOf(parts: Record<string, RegExp>, flags = ""): RegExp {
  return new RegExp(grouped(parts).join("|"), flags);
}

/** Matches each part, one after the other. */
export function sequenceOf(parts: Record<string, RegExp>, flags = ""): RegExp {
  return new RegExp(grouped(parts).join(""), flags);
}

function grouped(parts: Record<string, RegExp>): string[] {
  return Object.values(parts).map(({ source }) => `(?:${source})`);
}
