/** Keeps a command from taking the machine down. */
import { join } from "node:path";
import { regardless } from "../../base/system/interrupt.ts";
import { ifReadable, statOf } from "../../base/system/look.ts";
import { run } from "../../base/system/process.ts";
import { which } from "../../base/system/which.ts";
import { byShell } from "../../base/text/shell.ts";
import type { Place } from "../../core/place.ts";
import { exhausted, type Headroom, headroomIn, type Resource } from "../../core/runs/resources.ts";
import { type Env, named } from "../../core/trust/variables.ts";

/** Threads count as processes here. */
const MAX_PROCESSES = 4_096;
const MAX_MEMORY = "75%";
const LOOK_EVERY = 1_000;
const LIMIT = 10_000;

/** For a Linux shell, before the command: the kernel ends it first if memory runs out. bash has -u where dash has -p. */
export const SET_LIMITS =
  `{ echo 1000 >/proc/self/oom_score_adj; ulimit -u ${MAX_PROCESSES} || ulimit -p ${MAX_PROCESSES}; } 2>/dev/null`;

/** MemAvailable is the third line. */
const REPORT =
  `df -Pk "$1"; [ ! -r /proc/meminfo ] || { read -r _; read -r _; read -r line; echo "$line"; } </proc/meminfo`;

/** The start of a command line that puts the rest under limits, and the variables that this takes. */
export interface ControlGroup {
  argv: string[];
  env: Env;
}

/** A control group limits all of a command's processes together. Without root, only the user's own systemd gives one. */
export async function findControlGroup(operator: Env): Promise<ControlGroup | undefined> {
  const program = which("systemd-run");
  if (!program || !operator.XDG_RUNTIME_DIR || !statOf(join(operator.XDG_RUNTIME_DIR, "systemd"))) return undefined;
  const env = named(operator, ["XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"]);
  const limits = [`MemoryMax=${MAX_MEMORY}`, "MemorySwapMax=0", `TasksMax=${MAX_PROCESSES}`];
  const scope = [
    program,
    "--user",
    "--scope",
    "--quiet",
    "--collect",
    "--no-ask-password",
    ...limits.map((it) => `--property=${it}`),
  ];
  const unset = ["env", ...Object.keys(env).flatMap((name) => ["-u", name])];
  // Some versions expand variables in the command unless told not to, and older ones do not know that flag.
  for (const flags of [["--expand-environment=no"], []]) {
    const argv = byShell([...scope, ...flags, "--", ...unset]);
    const { stdout } = await run({ argv: [...argv, "printf", "%s", "${HOME} $$"], limit: LIMIT });
    if (stdout === "${HOME} $$") return { argv, env };
  }
  return undefined;
}

export interface Watch extends Disposable {
  /** Aborts once a resource is running out. */
  signal: AbortSignal;
  /** Says which one is. A command that has failed gets a last look, as that may be why. */
  finish(hasFailed: boolean): Promise<Resource | undefined>;
}

/** Watches the free memory, and the free space on the disk of a folder, while a command runs. */
export function watchHeadroom(folder: string): Watch {
  // A machine that is short of memory may fail to start a look. The next one may work.
  const measure = (): Promise<Headroom> =>
    run({ argv: ["sh", "-c", REPORT, "sh", folder], limit: LIMIT, signal: regardless }).then(
      ({ stdout }) => headroomIn(stdout),
      () => ({}),
    );
  const atStart = measure();
  const stop = new AbortController();
  const look = async (): Promise<void> => {
    const resource = exhausted(await atStart, await measure());
    if (resource) stop.abort(resource);
  };
  const timer = setInterval(look, LOOK_EVERY);
  return {
    signal: stop.signal,
    finish: (hasFailed) => (hasFailed ? look() : atStart).then(() => stop.signal.reason),
    [Symbol.dispose]: () => clearInterval(timer),
  };
}

/**
 * Gives back what a command that filled the disk has taken, and returns the paths. GitHub refuses a file of over 100 MB, so none
 * is work. A file that was only changed or moved stays, and so does one whose file system keeps no time of birth.
 */
export async function deleteHugeFiles({ workspace, aside }: Place, since: Date): Promise<string[]> {
  // find follows no link, and nothing in there runs any more. git's own packs may hold work.
  const huge = ["-type", "f", "-size", "+102400k", "!", "-path", "*/.git/objects/*", "-print0"];
  const { stdout } = await run({
    argv: byShell(["find", workspace, aside, ...huge]),
    limit: 6 * LIMIT,
    signal: regardless,
  });
  const made = stdout.split("\0").slice(0, -1).filter((path) => (statOf(path)?.birthtime ?? since) > since);
  for (const path of made) ifReadable(() => Deno.removeSync(path));
  return made.filter((path) => !statOf(path));
}
