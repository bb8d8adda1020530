/** `scripts/dev bench [NAME…]`: prints each figure beside its baseline from the same run, as a Markdown table. */
import { amount, type Figure } from "./measure.ts";

const NAMES = ["startup", "issue", "waiting", "queue", "output", "shift", "workspace", "batch", "health", "stats"];

const unknown = Deno.args.find((name) => !NAMES.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Pick from: ${NAMES.join(", ")}.`);
  Deno.exit(2);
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
