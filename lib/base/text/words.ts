/** `1 issue`, `3 issues`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** `#1, #2`. */
export function numbers(list: readonly number[]): string {
  return list.map((number) => `#${number}`).join(", ");
}

/** A cost that was not reported is unknown, not zero. */
export function dollars(amount: number | null | undefined): string {
  return amount === null || amount === undefined ? "cost unknown" : `$${amount.toFixed(2)}`;
}

/** Cuts text to at most `max` UTF-16 units, never inside a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

/** GitHub compares labels, logins and repository names without regard to letter case. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Orders ISO times. `localeCompare` would too, but its first call takes a third of Deno's own start-up. */
export function byTime(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Parts the words of a name in camel case, so that `mavenPassword` becomes `maven_Password`. */
export function underscored(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1_$2");
}
