import assert from "node:assert/strict";
import { defaultTemplate, filled } from "./template.ts";

const TEMPLATE = defaultTemplate([{ filename: "other.md", body: "No" }, {
  filename: "PULL_REQUEST_TEMPLATE.md",
  body: "\ufeff## Description\r\n<!-- Say why. -->\r\n\r\n## Type of change\r\n- [ ] Bug fix\r\n\r\n" +
    "## Checklist\r\n- [ ] Tests pass\r\n- [x] Tried on staging\r\n",
}]);

Deno.test("a summary that ignores the template goes under its description", () => {
  assert.equal(
    filled(TEMPLATE, "Stops the crash.", { isProven: false }),
    "## Description\n\nStops the crash.\n\n## Type of change\n- [ ] Bug fix\n\n## Checklist\n- [ ] Tests pass\n- [ ] Tried on staging",
  );
});

Deno.test("a box is ticked only for the kind of change or for what the gate checked, and none is dropped", () => {
  const summary =
    "## description:\nIt.\n## Type of change\n- [x] Bug fix\n## Checklist\n* [X] Tried on staging\n## More\n- [x] Lint";
  assert.deepEqual(filled(TEMPLATE, summary, { isProven: true }).match(/\[.\].*/g), [
    "[x] Bug fix",
    "[ ] Tried on staging",
    "[x] Tests pass",
    "[ ] Lint",
  ]);
});
