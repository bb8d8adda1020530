/** `scripts/dev bench [NAME…]`: prints each figure beside its baseline from the same run, as a Markdown table. */
import type { Figure } from "./measure.ts";

const NAMES = ["startup", "issue", "waiting", "queue", "output", "shift", "workspace", "batch", "health", "stats"];

const unknown = Deno.args.find((name) => !NAMES.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Pick from: ${NAMES.join(", ")}.`);
  Deno.exit(2);
}

function amount(value: number, unit: Figure["unit"]): string {
  if (unit === "ms" && value >= 2_000) return `${(value / 1_000).toFixed(1)} s`;
  return `${value < 10 && !Number.isInteger(value) ? value.toFixed(1) : Math.round(value)} ${unit}`;
}

function row({ what, ours, baseline, unit, against, target, met }: Figure): string {
  const compared = baseline === undefined
    ? ["", ""]
    : [`${amount(baseline, unit)} (${against})`, (ours / baseline).toFixed(2)];
  const verdict = target ? [target, met ? "yes" : "**no**"] : ["", ""];
  const cells = [what, amount(ours, unit), ...compared, ...verdict];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

console.log(`${Deno.build.target}, ${navigator.hardwareConcurrency} cores, Deno ${Deno.version.deno}\n`);
console.log("| What | polako | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|");
for (const name of Deno.args.length > 0 ? Deno.args : NAMES) {
  for (const figure of await (await import(`./${name}.ts`)).default()) console.log(row(figure));
}
