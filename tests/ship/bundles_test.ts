import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { SKILLS } from "../../lib/adapters/agents/skills.ts";
import { permissionFlags } from "../../lib/config/verbs.ts";
import { VERSION } from "../../lib/config/version.ts";
import { firstLine } from "../../scripts/build.ts";
import { compileFlags } from "../../scripts/compile.ts";
import { POLAKO, programOf, PROGRAMS } from "../../scripts/programs.ts";
import { archive, checksums } from "../../scripts/release.ts";
import { PROJECT } from "../stage/environment.ts";
import { COMMIT, sh } from "../stories/support.ts";
import { succeed } from "../succeed.ts";
import { assertDrains, assertProposes, DRAFT, openUsersProject, VERB_OF, withoutDeno } from "./support.ts";

const OLD_DENO = join(PROJECT, ".tools/bin/old-deno");

/** Installs from the folder `source` that the script makes, with no Deno on PATH, and then removes that folder. */
async function install(stage, fetchSource, env) {
  const PATH = await withoutDeno(stage);
  await sh(stage, `cd; ${fetchSource}; ln -s ${PROJECT}/.tools source/.tools`);
  const argv = [join(stage.home, "source/scripts/dev"), "install", "--root", "my tools"];
  const { stdout, stderr } = await succeed({ argv, cwd: stage.home, env: { ...env, PATH } });
  assert.match(stdout, /PATH had none/);
  assert.match(stderr, /my tools\/bin is not on PATH/);
  const sums = await sh(stage, "cd; rm -rf source; cksum 'my tools'/bin/polako*");
  return { bin: join(stage.home, "my tools/bin"), PATH, sums };
}

// A build takes seconds, so these tests share one: the work tree, committed and installed from its archive.
let workshop, fromArchive;
Deno.test.beforeAll(async () => {
  workshop = await openUsersProject();
  const git = `git --git-dir ~/polako.git --work-tree ${PROJECT}`;
  await sh(workshop, `git init -q --bare ~/polako.git; ${git} add -A; ${git} commit -qm Source`);
  fromArchive = await install(workshop, "git -C polako.git archive --prefix=source/ HEAD | tar -xf -", workshop.env);
});
Deno.test.afterAll(() => workshop?.[Symbol.asyncDispose]());

const textOf = (name) => Deno.readTextFileSync(join(fromArchive.bin, name));

Deno.test("a bundle's first line grants what the verb table says, and it loads no module before it needs one", () => {
  for (const [name, verb] of Object.entries(VERB_OF)) {
    const text = textOf(name);
    const words = text.slice(0, text.indexOf("\n")).split(/ |\\_/);
    assert.deepEqual(words.filter((word) => /^(-[A-RT-Z]|--allow)/.test(word)), permissionFlags(verb), name);
    assert.ok(words.includes("--no-prompt") && words.includes("--no-config"), name);
    assert.equal(/(?:from|import) ?"(?:node|npm|file):[^"]*"/.exec(text)?.[0], undefined, name);
    assert.ok(!text.includes(PROJECT) && !text.includes(workshop.root), name);
  }
  assert.match(firstLine(POLAKO).slice(0, 127), / --allow-env +$/);
  assert.throws(() => firstLine({ ...POLAKO, permissions: [`--allow-read=/${"a".repeat(200)}`] }), /over 255 bytes/);
});

Deno.test("minifying drops no `using`, as it does when only the next statement reads the variable", () => {
  const sources = globSync("{lib,verbs}/**/*.ts", { cwd: PROJECT, exclude: ["**/*_test.ts"] });
  const written = sources.flatMap((path) => Deno.readTextFileSync(join(PROJECT, path)).match(/using \w+ = /g) ?? []);
  let kept = 0;
  const create = () => ({
    VariableDeclaration: ({ kind, declarations }) => kept += kind.endsWith("using") ? declarations.length : 0,
  });
  Deno.lint.runPlugin({ name: "count", rules: { usings: { create } } }, "polako.js", textOf("polako"));
  assert.equal(kept, written.length, "Make such a variable a const, and hold it with `using _name = name`.");
});

Deno.test("the bundles of a release, checked and unpacked, do every verb's work", async (test) => {
  await using stage = await openUsersProject({ agent: DRAFT });
  const release = join(stage.root, "release");
  Deno.mkdirSync(release);
  const paths = PROGRAMS.map(({ name }) => join(fromArchive.bin, name));
  Deno.writeFileSync(join(release, "polako-bundles.tar.gz"), await archive(paths));
  Deno.writeTextFileSync(join(release, "SHA256SUMS"), checksums(release));
  await sh(stage, `cd ${release}; shasum -a 256 --check SHA256SUMS; tar -xzf *.tar.gz -C ..; rm -r ${release}`);

  await test.step("drain, with the skills that it carries", async () => {
    const [run] = await assertDrains(stage, "polako-drain");
    assert.match(run.prompt, /Implement issue 1 so that/);
    const laidOut = await sh(stage, `cat $(find ~/.local/state -path '*/plugin-${VERSION}/skills/wave/SKILL.md')`);
    assert.equal(laidOut, SKILLS.wave.trim());
  });
  await test.step("plan, alone and with a model", async () => {
    await assertProposes(stage, "cd /; polako-plan ROADMAP.md --repo acme/app", "Add a kiosk");
    await assertProposes(stage, "polako plan --brief More", "Drafted");
    const denied = await stage.run(["polako-plan", "--proposals", "package.json"]);
    assert.equal(denied.code, 2);
    assert.match(denied.stderr, /outside the one folder/);
  });
  await test.step("the other verbs, alone and through polako", async () => {
    await sh(stage, `mkdir -p ~/.config/polako; echo '{ "retries": 2, }' > ~/.config/polako/config.jsonc`);
    const cases = [
      ["batch --dry-run 1", 0, /#1/],
      ["app --dry-run", 1, /origin has no tag polako-spec/],
      ["health --json", 0, /"totals"/],
      ["status", 0, /#1/],
      ["stats --json", 0, /"runs": [12],/],
      ["tidy --json", 0, /"keep"/],
      ["setup --json", 0, /"acme\/app"/],
    ];
    for (const [command, expectedCode, expected] of cases) {
      for (const line of [`polako-${command}`, `polako ${command}`]) {
        const { code, stdout } = await stage.sh(`${line} 2>&1`);
        assert.match(stdout, expected, line);
        assert.equal(code, expectedCode, `${line}\n${stdout}`);
      }
    }
  });
  await test.step("HOME is expanded when the first line is split at spaces, as macOS does", async () => {
    const words = textOf("polako-stats").split("\n", 1)[0].slice(2).split(" ");
    const { stdout, stderr } = await stage.run([...words, join(stage.bin, "polako-stats"), "--json"], { cwd: "/usr" });
    assert.match(stdout, /"runs": [12],/, stderr);
  });
});

Deno.test("scripts/dev install, from a clone with a cold cache or from the archive, leaves programs that outlive their source", async () => {
  await using stage = await openUsersProject();
  // A user's first install has an empty cache. Filling it takes this machine's way to npm, which the stage lacks.
  const cold = { ...Deno.env.toObject(), DENO_DIR: join(stage.root, "cold-cache") };
  const fromClone = await install(stage, `git clone -q file://${workshop.home}/polako.git source`, cold);
  // They are the same programs, so one run of them stands for both.
  assert.equal(fromArchive.sums, fromClone.sums);

  const env = { PATH: `${fromClone.bin}:${fromClone.PATH}`, DENO_DIR: undefined };
  await assertDrains(stage, `polako drain --build-cmd '${COMMIT}'`, { env });
  await assertProposes(stage, "polako-plan ROADMAP.md", "Add a kiosk", { env });
});

Deno.test({
  name: "compiled by Deno 1.41, polako drains and plans, and polako-plan plans, with no Deno and no source at hand",
  ignore: !existsSync(OLD_DENO),
  async fn() {
    await using stage = await openUsersProject({ agent: DRAFT });
    const prelude = Deno.readTextFileSync(join(import.meta.dirname, "old_runtime.js"));
    for (const program of [POLAKO, programOf("plan")]) {
      // Only in TypeScript does that version know `using`.
      const source = join(stage.root, "program.ts");
      const code = textOf(program.name).replace(/^#!.*/, "").replace('import("node:util")', "globalThis.util");
      Deno.writeTextFileSync(source, `{${prelude}}${code}`);
      const argv = [
        OLD_DENO,
        "compile",
        "--unstable-http",
        ...compileFlags(program),
        "--output",
        join(stage.bin, program.name),
        source,
      ];
      await succeed({ argv, cwd: stage.root, env: { DENORT_BIN: OLD_DENO, DENO_DIR: join(stage.root, "cache") } });
      await sh(stage, `rm -r ${source} ${stage.root}/cache`);
    }
    const env = { PATH: await withoutDeno(stage), DENO_DIR: undefined };
    assert.match((await assertDrains(stage, "polako drain", { env }))[0].prompt, /Implement issue 1 so that/);
    await assertProposes(stage, "polako-plan ROADMAP.md", "Add a kiosk", { env });
    await assertProposes(stage, "polako plan --brief More", "Drafted", { env });
  },
});
