/** `scripts/dev bench [NAME…]`: prints each figure beside its baseline from the same run, as a Markdown table. */
import { TABLE_HEAD, tableRow } from "./figure.ts";

const NAMES = [
  "startup",
  "issue",
  "waiting",
  "queue",
  "output",
  "shift",
  "workspace",
  "batch",
  "repositories",
  "health",
  "stats",
];

const unknown = Deno.args.find((name) => !NAMES.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Pick from: ${NAMES.join(", ")}.`);
  Deno.exit(2);
}

console.log(`${Deno.build.target}, ${navigator.hardwareConcurrency} cores, Deno ${Deno.version.deno}\n`);
console.log(TABLE_HEAD);
for (const name of Deno.args.length > 0 ? Deno.args : NAMES) {
  const { default: benchmark } = await import(`./${name}.ts`);
  for (const figure of await benchmark()) console.log(tableRow(figure));
}
