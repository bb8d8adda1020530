import { join } from "node:path";
import { messageOf, Stop } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { ifPresent } from "../../base/system/look.ts";
import { printResult } from "../../base/terminal.ts";
import { shellLine } from "../../base/text/shell.ts";
import type { Invocation } from "../../config/args.ts";
import { slug } from "../../core/address.ts";
import { renderFailures } from "../../report/several.ts";
import { perCheckout } from "../several/dirs.ts";
import { exitCodeOf, failureOf, onlyOf, openEach } from "../several/each.ts";
import { tryLock } from "../shift/lock.ts";
import { openProject, type Project } from "../shift/project.ts";
import { renderSweep, renderSweeps, type Sweep } from "./render.ts";
import { survey } from "./survey.ts";

export async function start(invocation: Invocation): Promise<number> {
  const { projects, failed } = await openEach(await perCheckout(invocation), (each) => openProject(each));
  const { json } = invocation.flags;
  const apply = shellLine(["polako", "tidy", ...invocation.args, "--apply"]);
  const only = onlyOf(projects, failed);
  if (only) {
    const sweep = await sweepOf(only);
    printResult(json, { data: sweep, lines: renderSweep(sweep, apply) });
    return Math.sign(sweep.failed.length);
  }
  const results: Sweep[] = [];
  for (const project of projects) {
    await sweepOf(project).then(
      (sweep) => results.push(sweep),
      (error) => failed.push(failureOf(project.invocation, error, project.repo)),
    );
    interrupted.throwIfAborted();
  }
  const lines = [...renderSweeps(results, apply), ...renderFailures(failed)].slice(1);
  printResult(json, { data: { repositories: results, failed }, lines });
  return Math.max(exitCodeOf(failed), ...results.map((sweep) => Math.sign(sweep.failed.length)));
}

async function sweepOf(project: Project): Promise<Sweep> {
  const { settings, state } = project;
  // Where no shift has ever run, a preview does not even leave a lock behind.
  const needsLock = settings.apply || ifPresent(() => Deno.statSync(join(state, "lock"))) !== undefined;
  using lock = needsLock ? tryLock(state) : undefined;
  using claims = new DisposableStack();
  const sweep: Sweep = { repo: slug(project.repo), applied: settings.apply, remove: [], keep: [], failed: [] };
  for (const { remove, ...item } of await survey(project, { isShiftRunning: needsLock && !lock, claims })) {
    try {
      if (settings.apply) await remove?.();
      (remove ? sweep.remove : sweep.keep).push(item);
    } catch (error) {
      if (error instanceof Stop && error.exitCode === 130) throw error;
      sweep.failed.push({ ...item, why: messageOf(error) });
    }
  }
  return sweep;
}
