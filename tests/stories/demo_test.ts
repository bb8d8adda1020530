import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT } from "../stage/environment.ts";
import { start } from "../stage/process.ts";
import { assertMatches } from "./support.ts";

Deno.test("the demo merges three issues, one on a retry and one after it was caught being lazy, and parks a fourth", async () => {
  const env = Object.fromEntries(
    ["PATH", "HOME", "DENO_DIR", "XDG_CACHE_HOME", "STAGE_GH"].map((name) => [name, Deno.env.get(name)]),
  );
  const demo = start([Deno.execPath(), "run", "-A", join(PROJECT, "tests/demo/demo.ts")], { env });
  assert.equal((await demo.done).code, 0, demo.output);
  assertMatches(
    demo.output,
    /The model is scripted and GitHub is local/,
    /gate +deno task test \(inferred from deno\.json\)/,
    /#2 gate exits with 1[^]*#2 gate passed/,
    ...[2, 3, 5].map((issue) => new RegExp(`^ +#${issue} +merged`, "m")),
    /^ +#1 +closed/m,
    /^ +#4 +parked/m,
    /was removed, with none in its place, in `reads whole dollars`[^]*#5 would be doubted[^]*#5 proven/,
    /\*\*Proven\*\* on \w+\. Without the change, `reads thousands` fails, with a failed assertion/,
    /ok \| 5 passed \| 0 failed/,
    /On your own repository[^]*polako drain --label ready.*\n$/,
  );
});
