import assert from "node:assert/strict";
import { packTar } from "modern-tar";
import { filesOf } from "./archive.ts";

const SIZES = { "0.md": 7, "0.py": 90_000, "1.md": 0, "2.md": 7, "3.md": 90_000, "1.py": 90_000 };
const tar = await packTar(
  Object.entries(SIZES).map(([name, size]) => ({ header: { name: `top/${name}`, size }, body: "a".repeat(size) })),
);

Deno.test("files that are skipped cut no later one short, in whatever pieces the archive arrives", async () => {
  for (const size of [100, 4_096, 65_536, tar.length]) {
    const pieces = Array.from({ length: Math.ceil(tar.length / size) }, (_, n) => tar.slice(n * size, (n + 1) * size));
    const lengths = [];
    for await (const { path, text } of filesOf(ReadableStream.from(pieces))) {
      if (path.endsWith(".py")) lengths.push((await text()).length);
    }
    assert.deepEqual(lengths, [90_000, 90_000]);
  }
});

Deno.test("an interrupt ends the wait for an archive that has stalled", async () => {
  const stalled = new ReadableStream({ start: (controller) => controller.enqueue(tar.slice(0, 5_000)) });
  const interrupt = new AbortController();
  setTimeout(() => interrupt.abort(), 20);
  await assert.rejects(Array.fromAsync(filesOf(stalled, interrupt.signal)), { name: "AbortError" });
});
