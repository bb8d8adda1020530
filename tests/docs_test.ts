import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dirname, "..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const find = (pattern) => globSync(pattern, { cwd: ROOT });
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const withoutCode = (text) => text.replace(/^```[^]*?^```/gm, "");

Deno.test("the troubleshooting page has a row for each park category, and for no other", () => {
  const source = find("lib/**/*.ts").filter((path) => !path.endsWith("_test.ts")).map(read).join("\n");
  const named = matches(source, /\bcategory: "(\w+)"/g);
  // The rest open the pairs in parks.ts, such as ["budget", "Split the issue"].
  const paired = matches(read("lib/core/wording/parks.ts"), /(?:: |\?\? )\[\s*"(\w+)",/g);
  const [, parks] = read("docs/troubleshooting.md").split(/^## /m);
  assert.deepEqual(matches(parks, /^\| `(\w+)` \|/gm), [...new Set([...named, ...paired])].sort());
});

Deno.test("each link in the docs leads to a file, and to a heading if it names one", () => {
  const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
  const leads = (page, link) => {
    const [file, anchor] = link.split("#");
    const path = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, path))) return false;
    return !anchor || matches(withoutCode(read(path)), /^#+ (.*)/gm).map(anchorOf).includes(anchor);
  };
  const broken = [...find("*.md"), ...find("docs/*.md")].flatMap((page) =>
    matches(withoutCode(read(page)), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => !leads(page, link)).map((link) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});
