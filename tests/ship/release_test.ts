import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { which } from "../../lib/base/system/which.ts";
import { VERSION } from "../../lib/config/version.ts";
import { TARGETS } from "../../scripts/compile.ts";
import { temporaryFolder } from "../../scripts/task.ts";
import { PROJECT } from "../stage/environment.ts";
import { succeed } from "../succeed.ts";

function versionsIn(root) {
  const text = (file) => Deno.readTextFileSync(join(root, file));
  return [
    /"(.+)"/.exec(text("lib/config/version.ts"))[1],
    JSON.parse(text("deno.json")).version,
    JSON.parse(text(".claude-plugin/plugin.json")).version,
    JSON.parse(text(".claude-plugin/marketplace.json")).plugins[0].source.ref,
  ];
}

Deno.test("rule 17: every place has the one version, one command bumps it, and a release has to match", async () => {
  assert.deepEqual(versionsIn(PROJECT), [VERSION, VERSION, VERSION, `v${VERSION}`]);

  using copy = temporaryFolder();
  for (const path of ["lib", "scripts", ".claude-plugin", "deno.json", "deno.lock"]) {
    cpSync(join(PROJECT, path), join(copy.path, path), { recursive: true });
  }
  Deno.symlinkSync(join(PROJECT, ".tools"), join(copy.path, ".tools"));
  const dev = (...args) => succeed({ argv: [join(copy.path, "scripts/dev"), ...args] });
  for (const wrong of [[], ["1.2"], ["01.2.3"], ["1.2.3", "4"]]) {
    await assert.rejects(dev("bump", ...wrong), /exited with 2:\npolako: Give one version/);
  }
  assert.deepEqual(versionsIn(copy.path), versionsIn(PROJECT));
  await dev("bump", "v10.2.0-rc.1");
  assert.deepEqual(versionsIn(copy.path), ["10.2.0-rc.1", "10.2.0-rc.1", "10.2.0-rc.1", "v10.2.0-rc.1"]);

  await assert.rejects(dev("release", "acme/fork", "v10.2.0"), /The tag is v10.2.0, and the version is 10.2.0-rc.1/);
  await assert.rejects(dev("release", "acme/fork", "v10.2.0-rc.1"), /Set acme\/fork in .claude-plugin/);
});

const WORKFLOWS = join(PROJECT, ".github/workflows");

Deno.test("the release workflow starts the binary of every target, and waits only for Linux", () => {
  const { jobs } = parse(Deno.readTextFileSync(join(WORKFLOWS, "release.yml")));
  assert.deepEqual(jobs.start.strategy.matrix.include.map(({ binary }) => /-([\w-]+)/.exec(binary)[1]), TARGETS);
  const awaited = Object.values(jobs).flatMap(({ needs = [] }) => needs);
  assert.deepEqual(
    new Set(awaited.map((name) => `${name} on ${jobs[name]["runs-on"]}`)),
    new Set(["test on ubuntu-24.04", "build on ubuntu-24.04"]),
  );
});

Deno.test({
  name: "polako's own workflows are clean under actionlint",
  ignore: !which("actionlint"),
  async fn() {
    const args = readdirSync(WORKFLOWS).map((name) => join(WORKFLOWS, name));
    const { code, stdout } = await new Deno.Command("actionlint", { args, cwd: PROJECT }).output();
    assert.deepEqual([code, new TextDecoder().decode(stdout)], [0, ""]);
  },
});
