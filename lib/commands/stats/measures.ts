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

/** Collects amounts. Its room is reserved at once and costs memory only as it fills. */
export class Sample {
  #values: Float64Array;
  #count = 0;

  constructor(room: number) {
    this.#values = new Float64Array(room);
  }

  /** An unknown amount is left out. */
  add(amount: number): void {
    if (amount >= 0) this.#values[this.#count++] = amount;
  }

  get values(): Float64Array {
    return this.#values.subarray(0, this.#count);
  }
}

export function spread({ values }: Sample): Spread | null {
  const count = values.length;
  if (count === 0) return null;
  const sorted = values.sort();
  const total = sorted.reduce((sum, value) => sum + value, 0);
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
export function histogram({ values }: Sample, { p90, max }: Spread): Bin[] {
  const width = roundStep(Math.max(0.01, Math.min(max, p90 * 1.5) / BINS));
  const binOf = (value: number): number => Math.floor(rounded(value / width));
  const bins = Array.from({ length: Math.min(BINS, binOf(max)) + 1 }, (_, index): Bin => ({
    from: rounded(index * width),
    to: index === BINS ? null : rounded((index + 1) * width),
    count: 0,
  }));
  for (const value of values) bins[Math.min(bins.length - 1, binOf(value))]!.count++;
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

export function add<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}
