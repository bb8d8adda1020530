import assert from "node:assert/strict";
import { isConventional, signedOff, typeOf, withType } from "./conventions.ts";

Deno.test("a repository is conventional by its linter or by most of its commits, and then titles get a type", () => {
  assert.ok(isConventional(["commitlint.config.mjs"], []));
  assert.ok(
    isConventional([], ["feat(ui)!: a", "Merge branch 'x'", "Merge pull request #1", "fix: b", "First commit"]),
  );
  assert.ok(!isConventional([], ["net: a", "docs: b", "Add c"]));
  assert.ok(!isConventional([], []));
  const type = typeOf({ title: "It crashes", labels: ["type: Bug"] });
  assert.deepEqual(["Stop the crash", "API keys expire", "perf(db): cache"].map((title) => withType(title, type)), [
    "fix: stop the crash",
    "fix: API keys expire",
    "perf(db): cache",
  ]);
});

Deno.test("a sign-off joins the trailers, once", () => {
  const sign = (message) => signedOff(message, { name: "Ann", email: "ann@example.com" });
  const line = "Signed-off-by: Ann <ann@example.com>\n";
  assert.equal(sign("fix: a\n"), `fix: a\n\n${line}`);
  assert.equal(
    sign(sign("A\n\nCo-authored-by: B <b@example.com>\n")),
    `A\n\nCo-authored-by: B <b@example.com>\n${line}`,
  );
});
