import assert from "node:assert/strict";
import { scratchFolder } from "../../../tests/scratch.ts";
import { checkVersions } from "./versions.ts";

Deno.test("too old a Claude Code is refused, and one older than the tested gets advice", async () => {
  await using scratch = scratchFolder();
  const judged = async (version) => {
    const claude = `${scratch.path}/${version}`;
    Deno.writeTextFileSync(claude, `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
    const { problems, warnings } = await checkVersions({ agent: "claude", claude });
    return [problems, warnings].map((texts) => texts.filter((text) => text.includes(version)).length);
  };
  const results = [];
  for (const version of ["2.1.99", "2.1.258", "2.1.259", "2.1.358", "2.10.0"]) results.push(await judged(version));
  assert.deepEqual(results, [[1, 0], [1, 0], [0, 1], [0, 0], [0, 0]]);
});
