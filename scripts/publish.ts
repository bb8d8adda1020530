/**
 * Runs `deno publish` on a copy of the source that has its npm packages inside. Beside a package.json, Deno looks for
 * `npm:` imports only in that project's node_modules, so the source as it is would fail in every Node project. And
 * JSR refuses text imports, so the skills become modules.
 */
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import config from "../deno.json" with { type: "json" };
import { exitWith } from "../lib/commands/entry.ts";
import { dependencies } from "./dependencies.ts";
import { deno, ROOT, temporaryFolder } from "./task.ts";

/** A package's build for browsers is an ES module, where that for Node may be CommonJS, which JSR refuses too. */
const AS_A_MODULE = ["--quiet", "--minify", "--platform", "browser", "--config", "deno.json"];

async function layOut(folder: string): Promise<void> {
  for (const path of config.publish.include.filter((path) => existsSync(join(ROOT, path)))) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
  for (const path of sources) turnTextIntoModules(join(folder, path));
  Deno.mkdirSync(join(folder, "packages"));
  const imports: Record<string, string> = {};
  for (const { name, notice } of await dependencies()) {
    const path = `./packages/${name}.js`;
    imports[name] = path;
    // The file starts as the entry to bundle, and ends as the bundle.
    const file = join(folder, path);
    const theDefault = `import * as all from "${name}"; export default Reflect.get(all, "default");`;
    Deno.writeTextFileSync(file, `export * from "${name}"; ${theDefault}`);
    Deno.writeTextFileSync(file, notice + await deno("bundle", ...AS_A_MODULE, file));
  }
  const { name, version, license, exports, publish: { exclude } } = config;
  const manifest = { name, version, license, exports, imports, publish: { exclude } };
  Deno.writeTextFileSync(join(folder, "deno.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

function turnTextIntoModules(file: string): void {
  const source = Deno.readTextFileSync(file).replace(/"([^"]+)" with \{ type: "text" \}/g, (_, name) => {
    const path = join(dirname(file), name);
    Deno.writeTextFileSync(`${path}.js`, `export default ${JSON.stringify(Deno.readTextFileSync(path))};\n`);
    return `"${name}.js"`;
  });
  Deno.writeTextFileSync(file, source);
}

await exitWith(async () => {
  using copy = temporaryFolder();
  await layOut(copy.path);
  // The packages inside have no types. `scripts/dev test` checks the source itself.
  const args = ["publish", "--no-check", ...Deno.args];
  return (await new Deno.Command(Deno.execPath(), { args, cwd: copy.path }).spawn().status).code;
});
