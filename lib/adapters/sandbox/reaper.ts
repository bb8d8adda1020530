import { join } from "node:path";
import { tryLockFile } from "../../base/system/lock.ts";
import { entriesOf } from "../../base/system/look.ts";
import { run } from "../../base/system/process.ts";
import { claimOf, placeOf } from "../../core/place.ts";
import type { Env } from "../../core/trust/variables.ts";
import { realOf } from "./paths.ts";

/** A shift's commands carry this variable, so that its reaper can find them. */
export const SHIFT_MARK = "POLAKO_SHIFT";
/** So do polako's own children, such as gh, which belong to no one shift. They are reaped only if polako dies. */
const PROCESS_MARK = "POLAKO_PROCESS";

/** Prints the processes whose environment has an entry that starts with $1. */
const FIND = Deno.build.os === "darwin"
  ? `ps -axEww -o pid= -o command= | mark=" $1" awk 'index($0, ENVIRON["mark"]) && !index($0, "mark= ") && !index($0, "polako-reaper") { print $1 }'`
  : `grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3`;

/**
 * SHIFT PROCESS CLEAN_UPS SCRATCH: waits for the end of its input, then ends the marked processes, politely for two seconds
 * and then until none is left. A line of input means that polako lives on. Last, it does the clean-ups that are owed.
 */
const REAP = `trap '' HUP INT TERM
marked() { [ -z "$1" ] || ${FIND}; }
if read -r _; then process=; else process=$2; fi
round=0
while pids=$(marked "$1"; marked "$process"); [ -n "$pids" ] && [ $round -lt 40 ]; do
  if [ $round -eq 0 ]; then kill -TERM $pids; elif [ $round -ge 20 ]; then kill -KILL $pids; fi
  round=$((round + 1))
  sleep 0.1
done
for script in "$3"/*; do [ ! -f "$script" ] || { sh "$script"; rm -f "$script"; }; done
[ -z "$4" ] || rm -rf "$4"*`;

export interface Reaper extends AsyncDisposable {
  /** The variable that marks this shift's commands. */
  mark: Env;
}

/** A script in this folder is run, and removed, once the commands of the repository's shift have ended. */
export function cleanUpsOf(state: string): string {
  return join(state, "clean-ups");
}

/** The start of the path of each folder that lasts for one of a shift's commands. It is short enough for sockets. */
export function scratchPrefix(mark: Env): string {
  return `${realOf("/tmp")}/polako-${mark[SHIFT_MARK]?.slice(-8) ?? "run"}-`;
}

/**
 * Sees to it that nothing a shift starts outlives it, even after SIGKILL. Call it while holding the repository's lock: it
 * first ends what an earlier shift left behind. A visit has a reaper of its own, for its workspace's `aside` folder, and holds
 * that workspace's claim.
 */
export async function startReaper(state: string): Promise<Reaper> {
  if (Deno.build.os === "windows") return { mark: {}, [Symbol.asyncDispose]: () => Promise.resolve() };
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(realOf(state)));
  const repository = `${new DataView(digest).getBigUint64(0).toString(16).padStart(16, "0")}-`;
  // Each shift has a mark of its own, so that a slow reaper cannot end the processes of the next.
  const mark = { [SHIFT_MARK]: repository + crypto.randomUUID() };
  const unmarked = { cwd: "/", clearEnv: true, env: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH") ?? ""}` } };
  const reap = (
    shift: string,
    process = "",
    scratch = "",
  ): string[] => ["-c", REAP, "polako-reaper", `${SHIFT_MARK}=${shift}`, process, cleanUpsOf(state), scratch];
  // A shift that was started by an earlier one's child carries that mark itself.
  if (!Deno.env.get(SHIFT_MARK)?.startsWith(repository)) {
    await run({ ...unmarked, argv: ["sh", ...reap(repository)], limit: 60_000 });
  }
  await reapVisits(state);
  const reaper = new Deno.Command("sh", {
    ...unmarked,
    args: reap(mark[SHIFT_MARK], markProcess(), scratchPrefix(mark)),
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  reaper.unref();
  return {
    mark,
    async [Symbol.asyncDispose]() {
      reaper.ref();
      await new Blob(["\n"]).stream().pipeTo(reaper.stdin).catch(() => {});
      await reaper.status;
    },
  };
}

/** Finishes the visits that ended along with their reaper, as in a power cut. */
async function reapVisits(state: string): Promise<void> {
  for (const { name } of entriesOf(join(state, "workspaces"))) {
    const { aside } = placeOf(state, name);
    const claim = entriesOf(cleanUpsOf(aside)).length > 0 ? tryLockFile(claimOf(state, name)) : undefined;
    using _claim = claim;
    await using _reaper = claim && await startReaper(aside);
  }
}

/** The same for every shift of this process. */
function markProcess(): string {
  const mark = `${Deno.pid}-${Math.round(performance.timeOrigin)}.`;
  Deno.env.set(PROCESS_MARK, mark);
  return `${PROCESS_MARK}=${mark}`;
}
