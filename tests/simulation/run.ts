// `run.ts SEED` replays one seed with its whole trace. `run.ts FIRST LAST` runs a range.
import { describe, launch, range } from "./launch.ts";

const [first, last = first] = Deno.args.map(Number);
if (!Number.isInteger(first) || !Number.isInteger(last) || last < first) {
  console.error("Usage: deno run -A tests/simulation/run.ts SEED [LAST_SEED]");
  Deno.exit(2);
}
const { ran, tally, failures, trace } = await launch(range(first, last), {
  maxFailures: 100,
  traceLines: first === last ? 1e6 : 30,
});
const counts = Object.entries(tally).map(([kind, count]) => `${kind}: ${count}`).sort();
console.log((failures.length > 0 ? failures.map(describe) : trace ?? counts).join("\n"));
console.log(`Seeds run: ${ran}. Failed: ${failures.length}.`);
Deno.exit(Number(failures.length > 0));
