import assert from "node:assert/strict";
import { readLines } from "./lines.ts";

/** Of the lines `code` and `text`, those that are read as code. */
const marked = (path: string, ...lines: string[]) =>
  readLines(lines.join("\n"), path).code.map(({ text }) => text).filter((text) => /^(?:code|text)$/.test(text));

Deno.test("a shell case arm for absolute paths opens no comment", () => {
  for (const arm of ["/*) abs=1 ;;", "/* | ~*)", "/*.txt)"]) {
    assert.deepEqual(marked("a.sh", arm, "code", "*/*) ;;"), ["code"], arm);
  }
  assert.deepEqual(marked("a.c", "/* (a) b", "text", "*/", "code"), ["code"]);
});

Deno.test("quotes inside a string, a comment or a pattern open no long string", () => {
  for (
    const [path, line] of [
      ["a.js", `const q = '"""';`],
      ["a.py", `q = '"""'`],
      ["a.py", `q = 1  # not """`],
      ["a.js", "const q = '`';"],
      ["a.js", "a(); // a ` b"],
      ["a.js", "a.replace(/[`/]/g, b);"],
      ["a.go", "a := `\\`"],
      ["a.hs", "a = b `c"],
    ] as const
  ) assert.deepEqual(marked(path, line, "code", line), ["code"], line);
});

Deno.test("a long string that opens after one has closed on the same line is still a string", () => {
  assert.deepEqual(marked("a.py", `a = """b""" + """`, "text", `""" + """`, "text", `"""`, "code"), ["code"]);
});

Deno.test("a template's text is not code, whatever it nests or escapes", () => {
  const template = ["a = `it's \\`", "text", "${b.map((c) => { return `", "text", "`; })}", "text", "`;"];
  assert.deepEqual(marked("a.ts", ...template, "code"), ["code"]);
});

Deno.test("a quote that nothing closes does not hide the rest of its file", () => {
  assert.deepEqual(marked("a.jsx", "<p>Press ` to open</p>", "code"), ["code"]);
  assert.deepEqual(marked("a.sh", `a='b'\\\\'''`, "code"), ["code"]);
});

Deno.test("Ruby's =begin rdoc ends at =end, and Perl's =begin html at =cut", () => {
  assert.deepEqual(marked("a.rb", "=begin rdoc", "text", "=end", "code"), ["code"]);
  assert.deepEqual(marked("a.pm", "=begin html", "text", "=end html", "text", "=cut", "code"), ["code"]);
});
