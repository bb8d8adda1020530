import assert from "node:assert/strict";
import * as fc from "fast-check";
import { shellLine, shellWords } from "./shell.ts";

const words = fc.array(fc.string({ unit: fc.constantFrom(..." '\"\\$`*?~#;=é\na") }), { minLength: 1 });

Deno.test("a real shell gets back the words of a line", async () => {
  const all = (await fc.sample(words, { numRuns: 100 })).flat();
  const args = ["-c", shellLine(["printf", "%s\\0", ...all])];
  const { stdout } = new Deno.Command("/bin/sh", { args, clearEnv: true }).outputSync();
  assert.deepEqual(new TextDecoder().decode(stdout).split("\0").slice(0, -1), all);
});

Deno.test("words are split at spaces outside quotes, and nothing is expanded", () => {
  assert.deepEqual(shellWords(` say "it's done" --to='a b' '' $HOME;`), ["say", "it's done", "--to=a b", "", "$HOME;"]);
});
