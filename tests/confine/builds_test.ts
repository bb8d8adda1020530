import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { which } from "../../lib/base/system/which.ts";
import { CERTIFICATES } from "../../lib/adapters/sandbox/environment.ts";
import { REGISTRY_VARIABLES } from "../../lib/core/network/registries.ts";
import { PROXY_VARIABLES } from "../../lib/core/network/upstream.ts";
import { named } from "../../lib/core/trust/variables.ts";
import { LINUX, makeMachine } from "./machine.ts";

const PROJECTS = {
  npm: {
    needs: ["npm"],
    files: {
      "package.json": `{ "scripts": { "test": "node -p \\"require('dep')\\"" } }`,
      "dep/package.json": `{ "name": "dep", "version": "1.0.0" }`,
      "dep/index.js": "module.exports = 6 * 7;",
    },
    build:
      "npm pack -s ./dep && npm install -s --offline --no-audit ./dep-1.0.0.tgz && npm ci -s --offline --no-audit && npm test -s",
  },
  Cargo: {
    needs: ["cargo", "cc"],
    files: {
      "Cargo.toml": `[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n`,
      "src/main.rs": `fn main() { println!("{}", 6 * 7); }`,
    },
    build: "cargo run -q --offline",
  },
  Make: {
    needs: ["make", "cc"],
    files: {
      "Makefile": "test: app\n\t./app\n",
      "app.c": `#include <stdio.h>\nint main(void) { printf("%d\\n", 6 * 7); }\n`,
    },
    build: "make -s test",
  },
  Python: {
    needs: ["python3"],
    files: {
      "test_app.py": "import multiprocessing, unittest\nclass T(unittest.TestCase):\n" +
        "  def test(self):\n    with multiprocessing.Lock(): print(6 * 7)\n",
    },
    build: "python3 -m venv --without-pip .venv && .venv/bin/python -m unittest",
  },
};

for (const [name, { needs, files, build }] of Object.entries(PROJECTS)) {
  const PATH = Deno.env.get("PATH")!;
  Deno.test({
    name: `a ${name} project builds inside, with this machine's toolchain`,
    ignore: !LINUX || !needs.every(which),
    async fn() {
      using machine = makeMachine();
      machine.env.PATH = `${PATH}:${machine.env.PATH}`;
      const rustup = Deno.env.get("RUSTUP_HOME") ?? join(homedir(), ".rustup");
      if (existsSync(rustup)) machine.env.RUSTUP_HOME = rustup;
      machine.env.npm_config_registry = "http://registry.invalid";
      machine.write(files, machine.place.workspace);
      assert.equal((await machine.sh(build)).split("\n").at(-1), "42");
    },
  });
}

Deno.test({
  name: "npm installs through the real registry, which a package.json opens",
  ignore: !LINUX || !which("npm"),
  async fn() {
    using machine = makeMachine();
    // This machine's own way to the registry, which `scripts/dev` has used too.
    const own = named(Deno.env.toObject(), [...CERTIFICATES, ...PROXY_VARIABLES, ...REGISTRY_VARIABLES]);
    Object.assign(machine.env, own, { PATH: `${Deno.env.get("PATH")}:${machine.env.PATH}` });
    const files = { "package.json": "{}" };
    machine.write(files, machine.place.workspace);
    const script =
      `npm install -s --no-audit --fetch-retries 0 jsonc-parser@3.3.1 && node -p 'require("jsonc-parser").parse("42")'`;
    assert.equal(await machine.sh(script, { files }), "42");
  },
});
