import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifReadable } from "../../lib/base/system/look.ts";
import { linuxTest, makeMachine } from "./machine.ts";

const REAPED = { reaper: true, settings: { unconfined: true } };

async function until(what: string, holds: () => unknown) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 1200, `gave up waiting until ${what}`);
    await sleep(50);
  }
}

/** Starts a shift whose command leaves a process in a session of its own that ignores SIGTERM. */
async function startShift(machine: ReturnType<typeof makeMachine>, name: string, job: object) {
  const word = `${name}-${crypto.randomUUID()}`;
  const stubborn = `trap "" TERM; touch ${name}; for i in $(seq 120); do sleep 1; done`;
  // The word is split here, so that only the stubborn process has it whole in its command line.
  const script = `echo ${word.slice(0, 9)}'${word.slice(9)}' > ${name}.word
    setsid sh -c '${stubborn}' "$(cat ${name}.word)" >/dev/null 2>&1 & sleep 120`;
  const supervisor = machine.start({ script, ...job });
  await until("the command runs", () => existsSync(join(machine.place.workspace, name)));
  return {
    alive: () =>
      [...Deno.readDirSync("/proc")].some((entry) =>
        ifReadable(() => Deno.readTextFileSync(`/proc/${entry.name}/cmdline`))?.includes(word)
      ),
    async kill() {
      supervisor.kill("SIGKILL");
      await supervisor.output();
    },
  };
}

linuxTest("nothing survives a killed supervisor, and its reaper spares the next shift", async () => {
  using machine = makeMachine();
  const first = await startShift(machine, "first", REAPED);
  assert.ok(first.alive());
  await first.kill();
  const second = await startShift(machine, "second", REAPED);
  assert.ok(!first.alive());
  using other = makeMachine();
  await other.sh("true", REAPED);
  assert.ok(second.alive());
  await second.kill();
  await until("the reaper has ended it", () => !second.alive());
});

linuxTest("a start ends what an earlier shift or visit left", async () => {
  using machine = makeMachine();
  const mark = await machine.sh("echo $POLAKO_SHIFT", REAPED);
  const leftover = new Deno.Command("sleep", { args: ["120"], env: { POLAKO_SHIFT: mark } }).spawn();
  const visit = {
    "workspaces/issue-2/file": "",
    "aside/issue-2/clean-ups/issue-2": `echo done > ${machine.home}/owed`,
  };
  machine.write(visit, machine.state);
  await machine.sh("true", REAPED);
  assert.equal((await leftover.status).signal, "SIGTERM");
  assert.equal(machine.read("owed"), "done\n");
});

linuxTest("a confined command dies with the supervisor, even without a reaper", async () => {
  using machine = makeMachine();
  const confined = await startShift(machine, "confined", {});
  assert.ok(confined.alive());
  await confined.kill();
  await until("the sandbox has gone", () => !confined.alive());
});
