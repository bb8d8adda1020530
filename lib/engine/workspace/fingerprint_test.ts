import assert from "node:assert/strict";
import { scratchFolder } from "../../../tests/scratch.ts";
import { succeed } from "../../../tests/succeed.ts";
import { cacheFor } from "../../adapters/sandbox/caches.ts";
import { openSandbox } from "../../adapters/sandbox/sandbox.ts";
import { fingerprintOf } from "./fingerprint.ts";

Deno.test("rule 19: what setup leaves in the cache or the temp folder sets a clone apart, but not its downloads", async () => {
  await using scratch = scratchFolder();
  const repository = { state: scratch.path, settings: {} };
  const sandbox = openSandbox(repository);
  const setUp = async (script, isTrusted) => {
    const place = { aside: Deno.makeTempDirSync({ dir: scratch.path }) };
    const env = { TMPDIR: sandbox.tempOf(place).outside };
    // File times are coarse, and no sandbox starts as quickly as a shell.
    const argv = ["sh", "-ec", `sleep 0.03; ${script}`];
    await succeed({ argv, env, cwd: await cacheFor(repository, { place, isTrusted }) });
    return await fingerprintOf({ place, fingerprint: () => Promise.resolve("files") }, sandbox);
  };
  await setUp("mkdir -p xdg npm/_logs; echo good > xdg/built", true);
  const usual = await setUp("echo good > xdg/built");
  await setUp("touch xdg/from-the-base", true);
  assert.equal(await setUp("echo good > xdg/built; echo $$ > npm/_logs/$$.log"), usual);

  const others = ["echo evil > xdg/built; touch -t 200001010000 xdg/built", "ln -s a npm/link", "ln -s b npm/link"];
  const prints = await Promise.all(others.map((script) => setUp(script)));
  assert.equal(new Set([undefined, usual, ...prints]).size, 2 + others.length);
  assert.equal(await setUp("touch $TMPDIR/built"), undefined);
});
