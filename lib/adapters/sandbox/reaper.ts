import { run } from "../../base/system/process.ts";
import { MARK } from "./environment.ts";
import { realOf } from "./paths.ts";

/** Prints the processes whose environment has an entry that starts with $1. */
const FIND = Deno.build.os === "darwin"
  ? `ps -axEww -o pid= -o command= | mark=" ${MARK}=$1" awk 'index($0, ENVIRON["mark"]) && !index($0, "mark= ") { print $1 }'`
  : `grep -lsF "${MARK}=$1" /proc/[0-9]*/environ | cut -d/ -f3`;

/** Waits for the end of its input, then ends the marked processes: politely for two seconds, then until none is left. */
const REAP = `trap '' HUP INT TERM
marked() { ${FIND}; }
read -r _
round=0
while pids=$(marked "$1"); [ -n "$pids" ] && [ $round -lt 40 ]; do
  if [ $round -eq 0 ]; then kill -TERM $pids; elif [ $round -ge 20 ]; then kill -KILL $pids; fi
  round=$((round + 1))
  sleep 0.1
done`;

/**
 * Sees to it that nothing this process starts outlives it, even after SIGKILL. Call it while holding the repository's
 * lock: it first ends what an earlier shift left behind.
 */
export async function startReaper(state: string): Promise<AsyncDisposable> {
  if (Deno.build.os === "windows") return { [Symbol.asyncDispose]: () => Promise.resolve() };
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(realOf(state)));
  const repository = `${new DataView(digest).getBigUint64(0).toString(16).padStart(16, "0")}-`;
  // Each shift has a mark of its own, so that a slow reaper cannot end the processes of the next.
  const shift = repository + crypto.randomUUID();
  const unmarked = { cwd: "/", clearEnv: true, env: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH") ?? ""}` } };
  // A shift that was started by an earlier one's child carries that mark itself.
  if (!Deno.env.get(MARK)?.startsWith(repository)) {
    await run({ ...unmarked, argv: ["sh", "-c", REAP, "polako-reaper", repository], limit: 30_000 });
  }
  const reaper = new Deno.Command("sh", {
    ...unmarked,
    args: ["-c", REAP, "polako-reaper", shift],
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  reaper.unref();
  Deno.env.set(MARK, shift);
  return {
    async [Symbol.asyncDispose]() {
      Deno.env.delete(MARK);
      reaper.ref();
      await reaper.stdin.close();
      await reaper.status;
    },
  };
}
