import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { temporaryFolder } from "../../scripts/task.ts";

const here = (name) => new URL(name, import.meta.url).href;
const source = (path) => here(`../../lib/${path}`);
const asUrl = (code) => `data:application/typescript,${encodeURIComponent(code)}`;

/** The exports of lib/ that are swapped, by the file that has their stand-ins. All else is the real code. */
const SWAPS = {
  "edges.ts": {
    "base/system/process.ts": "run, stream",
    "base/system/which.ts": "which, which as located",
    "adapters/agents/claude_code.ts": "claudeCode",
    "adapters/sandbox/sandbox.ts": "openSandbox",
    "adapters/sandbox/probe.ts": "probe",
    "adapters/sandbox/reaper.ts": "startReaper",
    "adapters/git/lend.ts": "lend, isLent",
    "base/system/lock.ts": "tryLockFile",
    "adapters/agents/own_skill.ts": "carrySkill",
    "base/terminal.ts": "say, warn, print, printJson, printResult, isInteractive, live, ring",
  },
  "objects.ts": { "adapters/git/objects.ts": "objectsOf" },
  "pickups.ts": { "engine/attempt/implement.ts": "implement", "engine/repair/repair.ts": "repair" },
};

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/**
 * Runs seeds in a child that may touch no file, process or network. `patch` changes one module of lib/ for it, and
 * `withDigests` asks for a hash of each seed's trace.
 */
export async function launch(seeds, { patch, maxFailures = 3, traceLines = 30, withDigests = false } = {}) {
  using folder = temporaryFolder();
  const map = join(folder.path, "imports.json");
  Deno.writeTextFileSync(map, JSON.stringify({ imports: importsWith(patch) }));
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "--quiet", "--no-config", "--no-prompt", "--allow-env", "--import-map", map, here("child.ts")],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const job = JSON.stringify({ seeds, maxFailures, traceLines, withDigests, rule: patch?.rule });
  const [, { code, stdout }] = await Promise.all([new Blob([job]).stream().pipeTo(child.stdin), child.output()]);
  if (code !== 0) throw new Error(`The simulation crashed with exit code ${code}.`);
  return JSON.parse(new TextDecoder().decode(stdout));
}

/** The project's import map, with the swaps and the patch. A swapped module is still there as `FILE?real`. */
function importsWith(patch) {
  const imports = { ...config.imports };
  for (const [file, modules] of Object.entries(SWAPS)) {
    for (const [path, names] of Object.entries(modules)) {
      imports[source(path)] = asUrl(`export * from "${source(path)}?real"; export { ${names} } from "${here(file)}";`);
    }
  }
  if (patch) {
    const url = source(patch.file);
    imports[url in imports ? `${url}?real` : url] = asUrl(patched(url, patch));
  }
  return imports;
}

/** The module's text with the patch in it, and with imports that hold wherever it lies. */
function patched(url, { file, from, to }) {
  const parts = Deno.readTextFileSync(new URL(url)).split(from);
  if (parts.length !== 2) throw new Error(`The patch no longer applies: lib/${file} must hold ${from} exactly once.`);
  return parts.join(to).replace(/from "(\.[^"]+)"/g, (_, path) => `from "${new URL(path, url)}"`);
}

export function describe({ seed, rule, what, trace }) {
  return [
    `Seed ${seed} breaks rule "${rule}": ${what}`,
    ...trace,
    `Replay it: deno run -A tests/simulation/run.ts ${seed}\n`,
  ].join("\n");
}
