/** Runs one job against the sandbox in a process of its own, which has the made-up machine's environment. */
import { claudeCode } from "../../lib/adapters/agents/claude_code.ts";
import { claudeLoginFiles } from "../../lib/adapters/agents/claude_config.ts";
import { claudeNeeds } from "../../lib/adapters/agents/claude_needs.ts";
import { allProblems, holdsItsPorts, probe } from "../../lib/adapters/sandbox/probe.ts";
import { startReaper } from "../../lib/adapters/sandbox/reaper.ts";
import { openSandbox } from "../../lib/adapters/sandbox/sandbox.ts";
import { messageOf } from "../../lib/base/stop.ts";
import { tailKeeper } from "../../lib/base/text/tail.ts";
import { settingsFromFlags } from "../../lib/config/settings.ts";

const { checkout, state, place: given, settings: set, ...job } = JSON.parse(Deno.args[0]);
const settings = { ...settingsFromFlags({ verb: "drain", flags: {} } as never), ...set };
const repository = { settings, checkout, state, logins: claudeLoginFiles() };
const place = { ...given, ...job.more };
const texts = new Map<string, string>(Object.entries(job.files ?? {}));
const projectFiles = () => Promise.resolve({ paths: [...texts.keys()], texts });

async function work() {
  await using reaper = job.reaper ? await startReaper(state) : undefined;
  const [warnings, used] = [[] as string[], [] as object[]];
  const sandbox = openSandbox({ ...repository, projectFiles, mark: reaper?.mark, warn: (text) => warnings.push(text) });
  if (job.probe) {
    const agent = job.probe.claude && claudeCode({ settings, sandbox, state, transcript: () => () => {} });
    const findings = await probe(sandbox, repository, agent);
    return { problems: allProblems(findings), billing: findings.login.billing };
  }
  if (job.ports) return { holds: await holdsItsPorts(sandbox, place) };
  const needsOf = claudeNeeds(settings);
  const runIn = async (place) => {
    const [out, err] = [tailKeeper(100_000), tailKeeper()];
    const needs = job.model ? needsOf(place, (usage) => used.push(usage)) : job.needs;
    const launch = { place, argv: ["sh", "-c", job.script], needs, limit: 120_000, ...job.launch };
    const ended = await sandbox.run(launch, out.add, err.add);
    if (job.release) await sandbox.release(place);
    const [stdout, stderr] = [out.text(), err.text()];
    return { ...ended, stdout, stderr, warnings, used, hint: sandbox.hint(stdout + stderr) };
  };
  if (!job.parallel) return await runIn(place);
  return await Promise.all(job.parallel.map((name) => runIn({ ...place, aside: place.aside + name })));
}

console.log(JSON.stringify(await work().catch((error) => ({ error: messageOf(error) }))));
