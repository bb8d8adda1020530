import assert from "node:assert/strict";
import { join } from "node:path";
import { parseInvocation } from "../../lib/config/args.ts";
import { isConfigKey } from "../../lib/config/options.ts";
import { shellWords } from "../../lib/base/text/shell.ts";
import { PROJECT } from "../stage/environment.ts";

const textOf = (name) => Deno.readTextFileSync(join(PROJECT, "skills", name, "SKILL.md"));

for (const name of ["setup", "preflight", "debrief"]) {
  Deno.test(`the ${name} skill is short, grants itself nothing, and names only commands that exist`, () => {
    const text = textOf(name);
    const header = /^---\n([^]*?)\n---\n/.exec(text)[1];
    assert.ok(text.length < 6_000, `${text.length} characters`);
    assert.doesNotMatch(header, /^(allowed-tools|model):/m);
    assert.equal(/^disable-model-invocation: true$/m.test(header), name === "preflight");
    const commands = [...text.matchAll(/(?:`|^ {4})polako ([a-z]+)( [^`[\n]*)/gm)];
    assert.ok(commands.some(([, , args]) => args.includes("--json")));
    for (const [, verb, args] of commands) parseInvocation(verb, shellWords(args));
  });
}

Deno.test("the setup skill suggests only keys that a config has", () => {
  const keys = textOf("setup").match(/^\|.*\|$/gm).flatMap((row) => row.match(/(?<=`)[a-z][\w.]+(?=`)/g) ?? []);
  assert.ok(keys.length > 5);
  assert.deepEqual(keys.filter((key) => !isConfigKey(key)), []);
});
