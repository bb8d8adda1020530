import { join } from "node:path";
import { pathToFileURL } from "node:url";

const here = (name) => new URL(name, import.meta.url).href;
const source = (path) => here(`../../lib/${path}`);

/** The exports of lib/ that are swapped, by the file that has their stand-ins. All else is the real code. */
const SWAPS = {
  "edges.ts": {
    "system/process.ts": "run, stream",
    "system/which.ts": "which, which as located",
    "agent/run.ts": "runAgent",
    "confine/sandbox.ts": "openSandbox",
    "confine/probe.ts": "probe",
    "confine/reaper.ts": "startReaper",
    "confine/claude_config.ts": "inheritedChoices",
    "confine/claude_home.ts": "keepTranscript",
    "shift/lock.ts": "tryLock",
    "shift/own_skill.ts": "carrySkill",
    "cli/terminal.ts": "say, warn, print, printJson, isInteractive, live, ring",
  },
  "pickups.ts": { "attempt/implement.ts": "implement", "attempt/repair.ts": "repair" },
};

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** Runs seeds in a child that may touch no file, process or network. `patch` changes one module of lib/ for it. */
export async function launch(seeds, { patch, maxFailures = 3, traceLines = 30 } = {}) {
  const folder = Deno.makeTempDirSync({ prefix: "polako-simulation-" });
  const write = (name, text) => {
    const path = join(folder, name.replaceAll("/", "-"));
    Deno.writeTextFileSync(path, text);
    return pathToFileURL(path).href;
  };
  try {
    const { imports } = JSON.parse(Deno.readTextFileSync(new URL(here("../../deno.json"))));
    for (const [file, modules] of Object.entries(SWAPS)) {
      for (const [path, names] of Object.entries(modules)) {
        const text = `export * from "${source(path)}?real"; export { ${names} } from "${here(file)}";`;
        imports[source(path)] = `data:text/javascript,${encodeURIComponent(text)}`;
      }
    }
    if (patch) {
      const url = source(patch.file);
      imports[url in imports ? `${url}?real` : url] = write(patch.file, patched(url, patch));
    }
    const child = new Deno.Command(Deno.execPath(), {
      args: [
        ...["run", "--quiet", "--no-config", "--no-prompt", "--allow-env"],
        ...["--import-map", write("imports.json", JSON.stringify({ imports })), here("child.ts")],
      ],
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    const job = JSON.stringify({ seeds, maxFailures, traceLines });
    const [, { code, stdout }] = await Promise.all([new Blob([job]).stream().pipeTo(child.stdin), child.output()]);
    if (code !== 0) throw new Error(`The simulation crashed with exit code ${code}.`);
    return JSON.parse(new TextDecoder().decode(stdout));
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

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
