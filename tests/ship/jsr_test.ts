import assert from "node:assert/strict";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { VERBS } from "../../lib/config/verbs.ts";
import { PROJECT } from "../stage/environment.ts";
import { sh } from "../stories/support.ts";
import { succeed } from "../succeed.ts";
import { openRegistry } from "./registry.ts";
import { assertDrains, assertProposes, DRAFT, openUsersProject } from "./support.ts";

Deno.test("the package exports drain, the command line and every verb, each with its documentation", async () => {
  const verbs = Object.keys(VERBS).map((verb) => [`./${verb}`, `./verbs/${verb}.ts`]);
  assert.deepEqual(config.exports, { ".": "./verbs/drain.ts", "./cli": "./main.ts", ...Object.fromEntries(verbs) });
  const files = [...new Set(Object.values(config.exports))];
  for (const file of files) {
    assert.match(Deno.readTextFileSync(join(PROJECT, file)), /^\/\*\*\n[^]+ \* @module\n/, file);
  }
  await succeed({ argv: [Deno.execPath(), "doc", "--lint", ...files], cwd: PROJECT });
});

Deno.test("published to a loopback registry, the package drains and plans", async () => {
  await using registry = openRegistry();
  await using stage = await openUsersProject({ agent: DRAFT });
  // This refuses slow types too. `deno check` has checked the rest.
  const rehearsal = await stage.run(["deno", "publish", "--allow-dirty", "--dry-run", "--no-check"], { cwd: PROJECT });
  assert.equal(rehearsal.code, 0, rehearsal.stderr);
  assert.doesNotMatch(rehearsal.stderr, /warning\b|_test\.ts|\/tests\//i);
  await sh(stage, `"${PROJECT}/scripts/dev" publish --token=made-up`, { env: { JSR_URL: registry.url } });

  // With an empty cache and no way to npm, the package has to hold all that it needs.
  const env = { JSR_URL: registry.url, DENO_DIR: undefined };
  const [run] = await assertDrains(stage, "deno run -A jsr:@polako/drain", { env });
  assert.match(run.prompt, /Implement issue 1 so that/);
  // Deno writes this beside a package.json, unless it has --no-config.
  await sh(stage, "rm -f deno.lock");
  await assertProposes(stage, "deno run --no-config --allow-run=gh jsr:@polako/drain/plan ROADMAP.md", "Add a kiosk", {
    env,
  });
  await assertProposes(stage, "deno run --no-config -A jsr:@polako/drain/cli plan --brief More", "Drafted", { env });
  assert.match(await sh(stage, "deno run --no-config -RE jsr:@polako/drain/stats --json", { env }), /"runs": [12],/);
  assert.equal(await sh(stage, "git status --short"), "");
});
