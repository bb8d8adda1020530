/** What a benchmark reports. Each benchmark file default-exports `async function (): Promise<Figure>`. */

export interface Figure {
  what: string;
  ours: number;
  unit: "ms" | "MB" | "requests";
  baseline?: Baseline;
  target: { text: string; isMet: boolean };
}

type Measured = Omit<Figure, "target">;

interface Baseline {
  what: string;
  value: number;
}

export const TABLE_HEAD = "| Name | What | polako | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|---|";

/** The figure, with a limit in its own unit as the target. */
export function atMost(limit: number, figure: Measured): Figure {
  const text = `at most ${amount(limit, figure.unit).replace(".0 ", " ")}`;
  return { ...figure, target: { text, isMet: figure.ours <= limit } };
}

/** The figure, with a multiple of its baseline as the target. */
export function within(factor: number, figure: Measured & { baseline: Baseline }): Figure {
  const text = `within ${factor} times`;
  return { ...figure, target: { text, isMet: figure.ours <= factor * figure.baseline.value } };
}

export function tableRow(name: string, { what, ours, unit, baseline, target }: Figure): string {
  const compared = baseline &&
    [`${amount(baseline.value, unit)} (${baseline.what})`, (ours / baseline.value).toFixed(2)];
  const judged = [target.text, target.isMet ? "yes" : "**no**"];
  const cells = [`\`${name}\``, what, amount(ours, unit), ...compared ?? ["", ""], ...judged];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function amount(value: number, unit: Figure["unit"]): string {
  if (unit === "ms" && value >= 2_000) return `${(value / 1_000).toFixed(1)} s`;
  return `${value < 10 && !Number.isInteger(value) ? value.toFixed(1) : Math.round(value)} ${unit}`;
}
