export interface Spread {
  count: number;
  total: number;
  mean: number;
  median: number;
  /** By nearest rank: nine values in ten are no larger. */
  p90: number;
  max: number;
}

export interface Rate {
  count: number;
  of: number;
  /** From 0 to 1, or null out of nothing. */
  rate: number | null;
}

/** The values from `from` up to, but not including, `to`. The last bin is open-ended when `to` is null. */
export interface Bin {
  from: number;
  to: number | null;
  count: number;
}

const BINS = 12;

/** Unknown amounts are left out. */
export function spread(amounts: readonly number[]): Spread | null {
  const sorted = amounts.filter((amount) => amount >= 0).sort((a, b) => a - b);
  const count = sorted.length;
  if (count === 0) return null;
  const total = sum(sorted);
  return {
    count,
    total: rounded(total),
    mean: rounded(total / count),
    median: rounded((sorted[(count - 1) >> 1]! + sorted[count >> 1]!) / 2),
    p90: rounded(sorted[Math.ceil(count * 9 / 10) - 1]!),
    max: rounded(sorted[count - 1]!),
  };
}

export function rate(count: number, of: number): Rate {
  return { count, of, rate: of === 0 ? null : rounded(count / of) };
}

/** Bins of a round width. Outliers share the last, so that they cannot flatten the rest. */
export function histogram(values: readonly number[], { p90, max }: Spread): Bin[] {
  const width = roundStep(Math.max(0.01, Math.min(max, p90 * 1.5) / BINS));
  const binOf = (value: number): number => Math.floor(rounded(value / width));
  const bins = Array.from({ length: Math.min(BINS, binOf(max)) + 1 }, (_, index): Bin => ({
    from: rounded(index * width),
    to: index === BINS ? null : rounded((index + 1) * width),
    count: 0,
  }));
  for (const value of values) if (value >= 0) bins[Math.min(bins.length - 1, binOf(value))]!.count++;
  return bins;
}

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least) ?? least;
}

/** Drops the noise that adding fractions leaves. */
export function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

/** One unknown amount makes the sum unknown. */
export function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
