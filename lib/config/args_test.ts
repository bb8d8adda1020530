import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Stop } from "../base/stop.ts";
import { parseInvocation } from "./args.ts";
import { flagOf } from "./options.ts";
import { optionsOf } from "./verbs.ts";

const flags = (...args: string[]) => parseInvocation("batch", args).flags;

Deno.test("a flag has several spellings", () => {
  for (const args of ["--label x", "-label x", "--label=x", "-label=x", "--label y --label x"]) {
    assert.deepEqual(flags(...args.split(" ")), { label: "x" });
  }
  assert.deepEqual(flags("-remote=false", "-n", "-j3"), { remote: false, dryRun: true, jobs: "3" });
  assert.deepEqual(flags("-jauto"), { jobs: "auto" });
  assert.deepEqual(flags("-nv"), { dryRun: true, verbose: true });
  assert.deepEqual(flags("-j=3", "-n=false"), { jobs: "3", dryRun: false });
  assert.deepEqual(flags("--skip", "1,#2", "--skip=3"), { skip: [1, 2, 3] });
  assert.deepEqual(parseInvocation("plan", ["-vision", "a.md"]).flags, { design: "a.md" });
});

Deno.test("operands are kept as typed", () => {
  assert.deepEqual(parseInvocation("batch", ["12", "-j", "2", "14", "--", "-label"]).operands, ["12", "14", "-label"]);
  assert.deepEqual(parseInvocation("batch", ["-nv", "12"]).operands, ["12"]);
});

Deno.test("a flag is never taken for the value that was forgotten before it", () => {
  for (const next of ["--dry-run", "-dry-run", "-n"]) {
    assert.throws(() => flags("--run-tag", next), { exitCode: 2, message: /--run-tag needs a value/ });
  }
  assert.deepEqual(flags("--run-tag=-n"), { runTag: "-n" });
});

Deno.test("a mistake names the fix", () => {
  assert.throws(() => flags("--lable", "x"), /Did you mean --label\?/);
  assert.throws(() => flags("--poll"), /--poll needs a value/);
  assert.throws(() => parseInvocation("stats", ["--runs", "false"]), /takes only flags/);
  assert.throws(() => parseInvocation("health", ["--focus", "x"], false), /Use polako health instead/);
});

Deno.test("any command line is understood or is a usage error", async () => {
  const known = fc.constantFrom(...optionsOf("batch").map(flagOf), "n", "j", "-", "__proto__", "constructor");
  const flag = fc.tuple(fc.constantFrom("-", "--"), known, fc.constantFrom("", "=", "=1")).map((parts) =>
    parts.join("")
  );
  await fc.assert(
    fc.property(fc.array(fc.oneof(flag, fc.string()), { maxLength: 4 }), (args) => {
      try {
        assert.ok(parseInvocation("batch", args).operands.every((operand) => args.includes(operand)));
      } catch (error) {
        if (!(error instanceof Stop && error.exitCode === 2)) throw error;
      }
    }),
    { numRuns: 500 },
  );
});
