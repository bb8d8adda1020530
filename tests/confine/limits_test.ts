import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { linuxTest, makeMachine } from "./machine.ts";

linuxTest(
  "a command has a limit on its processes, is the first to go when memory runs out, and gets a scope where there is one",
  async () => {
    using machine = makeMachine();
    const script =
      "cat /proc/self/oom_score_adj; grep 'Max processes' /proc/self/limits | xargs; echo '${HOME}' $XDG_RUNTIME_DIR";
    const expected = "1000\nMax processes 4096 4096 processes\n${HOME}";
    assert.equal(await machine.sh(script), expected);

    // As an older one does, this systemd-run does not know the flag that keeps it from expanding variables.
    machine.write({
      "run/systemd/private": "",
      "bin/systemd-run": `#!/bin/sh\ncase $* in *--expand*) exit 1 ;; esac
      while [ "$1" != -- ]; do echo "$1" >> ~/flags; shift; done; shift; exec "$@"`,
    });
    Object.assign(machine.env, {
      XDG_RUNTIME_DIR: join(machine.home, "run"),
      PATH: `${machine.home}/bin:${machine.env.PATH}`,
    });
    assert.equal(await machine.sh(script), expected);
    assert.equal(machine.read("flags").match(/^--property=(MemoryMax=75%|TasksMax=4096)$/gm).length, 4);
  },
);

linuxTest("a command that is filling the disk is stopped, and only the huge files that it made go", async () => {
  using machine = makeMachine();
  const { workspace } = machine.place;
  // The disk is made to look full, as filling a real one would hurt the tests beside this one.
  machine.write({
    "bin/df": `#!/bin/sh\nfree=90000000; [ ! -e ${workspace}/huge ] || free=1000; echo "disk 99999999 1 $free 9% /"`,
  });
  machine.env.PATH = `${machine.home}/bin:${machine.env.PATH}`;
  assert.equal((await machine.drive({ script: "truncate -s 200M earlier" })).exhausted, undefined);
  const { exhausted, stdout, warnings } = await machine.drive({
    script: "echo work > kept; mv earlier moved; echo >> moved; truncate -s 200M huge; sleep 100; echo survived",
  });
  assert.deepEqual([exhausted, stdout, readdirSync(workspace).sort()], ["disk", "", ["kept", "moved"]]);
  assert.deepEqual(warnings, [`Deleted ${workspace}/huge, which a command made as it filled the disk.`]);
});
