const UNITS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** In milliseconds. A timer that is set for longer fires at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** Reads `90s`, `1.5h` or `1h30m` as milliseconds. A number without a unit is ambiguous, except zero. */
export function parseDuration(text: string): number | undefined {
  // A space beside a unit means nothing. One between two digits stays, and is refused.
  const compact = text.toLowerCase().trim().replace(/\s+/g, " ").replace(/ (?=[a-z])|(?<=[a-z]) /g, "");
  if (compact === "0") return 0;
  if (compact.length > 40 || !/^(?:\d+(?:\.\d+)?(?:ms|[smhdw]))+$/.test(compact)) return undefined;
  let total = 0;
  for (const [, amount, unit] of compact.matchAll(/([\d.]+)([a-z]+)/g)) total += Number(amount) * UNITS[unit!]!;
  return Math.round(total);
}

/** The two largest units: `45s`, `3m 20s`, `2h`, `1d 4h`. */
export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 950) return `${Math.max(0.1, Math.round(ms / 100) / 10)}s`;
  const parts = partsOf(Math.round(ms / 1_000) * 1_000);
  const largest = parts.findIndex(Boolean);
  return largest < 0 ? "0s" : parts.slice(largest, largest + 2).join(" ").trim();
}

/** `1h30m15s`. Unlike `formatDuration`, it leaves nothing out. */
export function exactDuration(ms: number): string {
  return partsOf(ms).join("") || "0s";
}

/** A part for each unit from days down, such as `30m`. It is empty where there is none of that unit. */
function partsOf(ms: number): string[] {
  let rest = ms;
  return ["d", "h", "m", "s", "ms"].map((unit) => {
    const amount = Math.floor(rest / UNITS[unit]!);
    rest %= UNITS[unit]!;
    return amount > 0 ? `${amount}${unit}` : "";
  });
}
