/** ` Did you mean X?` for the closest of the known words, or nothing when none is close. */
export function didYouMean(typed: string, known: Iterable<string>, prefix = ""): string {
  const word = closestWord(typed, known);
  return word === undefined ? "" : ` Did you mean ${prefix}${word}?`;
}

/** A word is close if it is a few edits away, or starts with what was typed. */
export function closestWord(typed: string, known: Iterable<string>): string | undefined {
  const wanted = fold(typed.slice(0, 60));
  const [best] = [...known].map((word) => ({ word, edits: distance(wanted, fold(word)) }))
    .filter(({ word, edits }) =>
      edits <= Math.max(1, Math.ceil(word.length / 4)) || (wanted.length > 2 && fold(word).startsWith(wanted))
    )
    .sort((a, b) => a.edits - b.edits);
  return best?.word;
}

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

/** How many letters must be added, dropped or changed to make one word of the other. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const next = [i];
    for (let j = 1; j <= b.length; j++) {
      next[j] = Math.min(row[j]! + 1, next[j - 1]! + 1, row[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1));
    }
    row = next;
  }
  return row[b.length]!;
}
