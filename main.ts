/**
 * `polako`: picks a verb and loads only that one.
 *
 * ```sh
 * deno run -A jsr:@polako/drain/cli status
 * ```
 *
 * @module
 */
import { answer, startProgram } from "./lib/commands/entry.ts";
import { asksForHelp, overview } from "./lib/config/help.ts";
import type { VerbName } from "./lib/config/verbs.ts";
import { usage } from "./lib/base/stop.ts";
import { didYouMean } from "./lib/base/text/suggest.ts";
import { VERSION } from "./lib/config/version.ts";

type Loader = () => Promise<{ main(args: readonly string[], withModel: boolean): Promise<never> }>;

const LOADERS: Record<VerbName | "work", Loader> = {
  drain: () => import("./verbs/drain.ts"),
  batch: () => import("./verbs/batch.ts"),
  app: () => import("./verbs/app.ts"),
  plan: () => import("./verbs/plan.ts"),
  health: () => import("./verbs/health.ts"),
  prove: () => import("./verbs/prove.ts"),
  stats: () => import("./verbs/stats.ts"),
  status: () => import("./verbs/status.ts"),
  resume: () => import("./verbs/resume.ts"),
  tidy: () => import("./verbs/tidy.ts"),
  setup: () => import("./verbs/setup.ts"),
  work: () => import("./verbs/drain.ts"),
};

/** Runs `polako` with these arguments, and exits the process. */
export function main(args: readonly string[]): Promise<never> {
  const [word = "help", ...rest] = args[0] === "help" && args[1] ? [args[1], "--help"] : args;
  return startProgram(args, async () => {
    if (Object.hasOwn(LOADERS, word)) return (await LOADERS[word as VerbName]()).main(rest, true);
    if (word === "help" || asksForHelp(word)) return answer(overview());
    if (/^-{0,2}version$/.test(word)) return answer(`polako ${VERSION}`);
    if (word === "completions") return answer((await import("./lib/config/completions.ts")).completions(rest[0]));
    const hint = word.startsWith("-")
      ? ` Flags follow a verb, as in polako drain ${word}.`
      : didYouMean(word, Object.keys(LOADERS));
    throw usage(`There is no verb "${word}".${hint}\nRun polako to see the verbs.`);
  });
}

if (import.meta.main) await main(Deno.args);
