import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SKILLS } from "../../lib/adapters/agents/skills.ts";
import { VERBS } from "../../lib/config/verbs.ts";
import { temporaryFolder } from "../../scripts/task.ts";
import { PROJECT } from "../stage/environment.ts";
import { succeed } from "../succeed.ts";
import { VERB_OF } from "./support.ts";

/**
 * Stands in for the runtime that would be downloaded, so these binaries can be read and not run. On Linux any
 * executable will do, and a small one is soon copied.
 */
const RUNTIME = Deno.build.os === "linux" ? "/bin/true" : Deno.execPath();

/** What `deno compile` appended to the runtime: its settings, then the program. */
function payload(binary) {
  const bytes = readFileSync(binary);
  return bytes.subarray(bytes.lastIndexOf('{"argv":')).subarray(0, 4_000_000).toString();
}

Deno.test("deno task compile gives each binary its verb's permissions, and the skills", async () => {
  using out = temporaryFolder();
  const env = { ...Deno.env.toObject(), DENORT_BIN: RUNTIME };
  await succeed({ argv: [Deno.execPath(), "task", "compile", "--host", "--out", out.path], cwd: PROJECT, env });

  for (const [name, verb] of Object.entries(VERB_OF)) {
    const text = payload(join(out.path, "bin", name));
    const { prompt, allow_import: _hosts, ...given } = JSON.parse(/"permissions":(\{.*?\})/.exec(text)[1]);
    const expected = Object.entries(VERBS[verb].grants).map(([kind, grant]) => [
      `allow_${kind}`,
      grant === true ? [] : grant.map((path) => path.replace("${HOME}", homedir())),
    ]);
    // Those that run commands in the sandbox are its proxy too.
    if (!["plan", "health", "status", "stats", "tidy"].includes(verb)) expected.push(["allow_net", []]);
    const granted = Object.entries(given).filter(([, grant]) => grant !== null);
    assert.deepEqual([Object.fromEntries(granted), prompt], [Object.fromEntries(expected), false], name);
    assert.equal(/"features":\[[^\]]*"worker-options"/.test(text), name === "polako", name);
    if (!["drain", "batch", "app"].includes(verb)) continue;
    for (const skill of Object.keys(SKILLS)) assert.ok(text.includes(`name: ${skill}`), `${skill} in ${name}`);
  }
});
