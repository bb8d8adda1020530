/** Runs one job against the sandbox in a process of its own, which has the made-up machine's environment. */
import { settingsFromFlags } from "../../lib/config/settings.ts";
import { keepTranscript } from "../../lib/adapters/sandbox/claude_home.ts";
import { probe } from "../../lib/adapters/sandbox/probe.ts";
import { startReaper } from "../../lib/adapters/sandbox/reaper.ts";
import { openSandbox } from "../../lib/adapters/sandbox/sandbox.ts";
import { messageOf } from "../../lib/base/stop.ts";
import { run } from "../../lib/base/system/process.ts";

const { checkout, state, place, settings: given, ...job } = JSON.parse(Deno.args[0]);
const settings = { ...settingsFromFlags({ verb: "drain", flags: {} } as never), ...given };
const sandbox = openSandbox({ settings, checkout, state });

async function work() {
  if (job.probe) return await probe(sandbox, { checkout, state, ...job.probe });
  if (job.keep) return keepTranscript(place, job.keep) ?? {};
  await using _reaper = job.reaper ? await startReaper(state) : undefined;
  const command = sandbox.enclose({ ...place, ...job.more }, ["sh", "-c", job.script], { model: job.model });
  const { code, stdout, stderr } = await run({ ...command, limit: 120_000 });
  return { code, stdout, stderr, hint: sandbox.hint(stdout + stderr) };
}

console.log(JSON.stringify(await work().catch((error) => ({ error: messageOf(error) }))));
