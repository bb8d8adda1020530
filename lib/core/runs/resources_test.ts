import assert from "node:assert/strict";
import { exhausted, headroomIn } from "./resources.ts";

const GB = 2 ** 30;

Deno.test("a command is stopped for what it uses up, and not for a large build or a machine that was short already", () => {
  const stopped = (before, after) => exhausted({ disk: before * GB }, { disk: after * GB });
  assert.deepEqual([stopped(500, 20), stopped(3, 1), stopped(0.2, 0.19)], [undefined, undefined, undefined]);
  assert.deepEqual([stopped(500, 4), stopped(3, 0.5)], ["disk", "disk"]);
  assert.equal(exhausted({ memory: 16 * GB }, { memory: 0.5 * GB }), "memory");
  assert.equal(exhausted({ memory: 16 * GB }, {}) ?? exhausted({}, { memory: 0 }), undefined);
  const report = "Filesystem 1024-blocks Used Available Capacity Mounted on\nmap 2 home 900 100  800  12% /my disk\n";
  assert.deepEqual(headroomIn(`${report}MemFree: 1 kB\nMemAvailable:   2 kB\n`), { disk: 800 * 1024, memory: 2048 });
});
