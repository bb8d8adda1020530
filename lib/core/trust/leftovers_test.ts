import assert from "node:assert/strict";
import { LeftoverFinder } from "./leftovers.ts";

function found(files) {
  const finder = new LeftoverFinder();
  for (const [path, lines] of Object.entries(files)) {
    for (const line of ["@@ -0,0 +1 @@", ...lines]) finder.line(path, line);
  }
  return finder.result();
}

const added = (...lines) => lines.map((line) => `+${line}`);
const CONFLICT = added("<<<<<<< HEAD\r", "a", "=======", "b", ">>>>>>> theirs");

Deno.test("conflict markers count wherever git leaves them, and may be meant in a test or a new code block", () => {
  const { markers, quotedMarkers } = found({
    "src/a.c": CONFLICT,
    "half.c": added(">>>>>>> theirs"),
    "README.md": [...added("```", "ls", "```"), ...CONFLICT],
    "docs/git.md": [...added("```"), ...CONFLICT, ...added("```")],
    "tests/merge.py": CONFLICT,
    "title.rst": added("Changes", "=======", "<<<<<<<< art", "  <<<<<<< indented"),
    "mended.c": CONFLICT.map((line) => line.replace("+", "-")),
  });
  assert.deepEqual([markers, quotedMarkers], [["src/a.c", "half.c", "README.md"], ["docs/git.md", "tests/merge.py"]]);
});

Deno.test("a new repository inside this one is a submodule only if it is declared with a remote address", () => {
  const link = ["new file mode 160000"];
  const declared = (path, url) => added(`[submodule "${path}"]`, `\tpath = ${path}`, `\turl = ${url}`);
  const modules = [...declared("lib", "https://example.com/lib.git"), ...declared("local", "./local")];
  assert.deepEqual(found({ ".gitmodules": modules, lib: link, local: link, web: link }).nested, ["local", "web"]);
});
