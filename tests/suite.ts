// Runs every test. Deno gives each test file an isolate of its own, in which a story has to load the stage and GitHub's
// schema anew. That takes a tenth of the suite's time, so the files are run in a few groups.
import { globSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundles } from "../scripts/build.ts";
import { ROOT, temporaryFolder } from "../scripts/task.ts";

const JOBS = Number(Deno.env.get("DENO_JOBS"));
const WAVES = 3;
const KINDS = { long: /(early|kill|demo|ways)_test|ship\/(jsr|b)/, simulation: /simulation/, units: /^lib\// };

const sizeOf = (file: string): number => Deno.statSync(join(ROOT, file)).size;
const files = globSync("{lib,tests}/**/*_test.ts", { cwd: ROOT }).sort((a, b) => sizeOf(b) - sizeOf(a));
const { long = [], stories = [], simulation = [], units = [] } = Object.groupBy(
  files,
  (file) => Object.entries(KINDS).find(([, pattern]) => pattern.test(file))?.[0] ?? "stories",
);
/** Each wave has a group for each job, and smaller files than the wave before it, so that the jobs end together. */
const waves = Map.groupBy(stories, (_, index) => `${Math.floor(WAVES * index / stories.length)} ${index % JOBS}`);
// They start in this order. The last two wait for nothing, so they use whatever the last stories leave idle.
const groups = [...long.map((file) => [file]), ...waves.values(), simulation, units];

async function run(): Promise<number> {
  using folder = temporaryFolder();
  const modules = groups.map((group, index) => {
    const module = join(folder.path, `${String(index).padStart(2, "0")}_test.ts`);
    Deno.writeTextFileSync(module, group.map((file) => `import "${pathToFileURL(join(ROOT, file))}";\n`).join(""));
    return module;
  });
  // The program as it is shipped, which also starts sooner than its source.
  const STAGE_PROGRAM = join(folder.path, "polako.js");
  Deno.writeTextFileSync(STAGE_PROGRAM, (await bundles([{ entry: "tests/stage/fast_program.ts" }]))[0]!);
  const args = ["test", ...Deno.args, ...modules];
  return (await new Deno.Command(Deno.execPath(), { args, env: { STAGE_PROGRAM } }).spawn().status).code;
}

Deno.exit(await run());
