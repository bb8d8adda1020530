import assert from "node:assert/strict";
import { temporaryFolder } from "../../../scripts/task.ts";
import { succeed } from "../../../tests/succeed.ts";
import { FINGERPRINT } from "./scripts.ts";

const INSTALL = `git init -q; git -c user.name=a -c user.email=a@example.com commit -qm First --allow-empty
lib=.venv/lib/site-packages; mkdir -p .venv/bin $lib/a/__pycache__ $lib/a.dist-info; ln -s /bin/sh .venv/bin/python
echo "#!$PWD/.venv/bin/python" > .venv/bin/pytest; echo code > "$lib/a/a b.py"
echo $$ | tee $lib/a/__pycache__/a.pyc $lib/a.dist-info/uv_cache.json > $lib/a.dist-info/RECORD
mkdir node_modules; echo $$ | tee node_modules/.modules.yaml > node_modules/.pnpm-workspace-state-v1.json`;

Deno.test("two clones have one fingerprint if only their names set their packages apart", async () => {
  using folder = temporaryFolder();
  const env = { PATH: Deno.env.get("PATH"), HOME: folder.path };
  const prints = [];
  const changes = [
    "echo more >> .venv/bin/pytest",
    'echo more >> "$lib/a/a b.py"',
    "chmod +x .venv/bin/pytest",
    "ln -sf /bin/ls .venv/bin/python",
    "mkdir .venv/empty",
    "mkdir __pycache__; touch __pycache__/own.pyc",
    "echo built > .git/bundle.js",
  ];
  for (const change of [":", "git update-ref ORIG_HEAD HEAD; git branch other", ...changes]) {
    const script = `mkdir _spare-${prints.length}; cd _spare-${prints.length}; ${INSTALL}; ${change}; sh -c "$0"`;
    prints.push((await succeed({ argv: ["sh", "-ec", script, FINGERPRINT], cwd: folder.path, env })).stdout);
  }
  assert.equal(prints[0], prints[1]);
  assert.equal(new Set(prints).size, 1 + changes.length);
});
