import assert from "node:assert/strict";
import { labelsOfTemplate } from "./templates.ts";

Deno.test("a template's labels are found in each of YAML's spellings", () => {
  const spellings = [
    "labels: bug, ready now",
    "labels: 'bug,ready now' # both",
    'Labels : ["bug", "ready now"]',
    "labels: [\n  bug,\n  'ready now',\n]",
    "labels:\n- bug\n\n# - wontfix\n- ready now",
    'labels:\n  - "bug"\n  - ready now # why',
  ];
  for (const yaml of spellings) {
    const form = `name: Bug\n${yaml}\nbody:\n  - labels: other\n`;
    assert.deepEqual(labelsOfTemplate("bug.yml", form), ["bug", "ready now"], yaml);
    const page = `\ufeff---\n${yaml}\n---\n- text\nlabels: other`.replaceAll("\n", "\r\n");
    assert.deepEqual(labelsOfTemplate("bug.MD", page), ["bug", "ready now"], yaml);
  }
  assert.deepEqual(labelsOfTemplate("bug.md", "No front matter\nlabels: ready"), []);
});
