// Runs seeds under launch.ts's import map, and prints the result as JSON.
import { createHash } from "node:crypto";
import { plain } from "../../lib/base/terminal.ts";
import { currentWorld } from "./edges.ts";
import { HOME } from "./names.ts";
import { simulate } from "./simulate.ts";
import { START } from "./world.ts";

for (const name of Object.keys(Deno.env.toObject())) Deno.env.delete(name);
Deno.env.set("HOME", HOME);
// polako asks for its variables at every turn, and the real ones are slow to read.
Object.assign(Deno.env, { get: (name) => name === "HOME" ? HOME : undefined, toObject: () => ({ HOME }) });

const { seeds, maxFailures, traceLines, withDigests, rule } = JSON.parse(
  await new Response(Deno.stdin.readable).text(),
);
const result = { ran: 0, tally: {}, failures: [], digests: [] };

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  currentWorld().fail("6", `the shift dies of a rejection that nothing handles: ${event.reason?.stack}`);
});

function render(trace) {
  const seconds = (at) => ((at - START) / 1_000).toFixed(1);
  return trace.map(([at, who, what]) => `${seconds(at).padStart(8)} ${who.padEnd(6)} ${plain(what)}`);
}

for (const seed of seeds) {
  const { trace, tally, failure } = await simulate(seed);
  result.ran++;
  for (const [kind, count] of Object.entries(tally)) result.tally[kind] = (result.tally[kind] ?? 0) + count;
  if (withDigests) result.digests.push(createHash("sha1").update(JSON.stringify(trace)).digest("hex"));
  if (seeds.length === 1) result.trace = render(trace);
  // A patch that breaks one rule may break others on the way.
  if (failure && failure.rule === (rule ?? failure.rule)) {
    result.failures.push({ seed, ...failure, trace: render(trace.slice(0, failure.at).slice(-traceLines)) });
  }
  if (result.failures.length >= maxFailures) break;
  // Deno reports unhandled rejections, and frees what a weak reference has held, only between tasks.
  await new Promise(setImmediate);
}
console.log(JSON.stringify(result));
Deno.exit();
