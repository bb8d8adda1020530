import { join } from "node:path";
import type { Invocation } from "../../config/args.ts";
import { print, printJson } from "../../base/terminal.ts";
import { slug } from "../../core/address.ts";
import { tryLock } from "../shift/lock.ts";
import { openProject } from "../shift/project.ts";
import { messageOf, Stop } from "../../base/stop.ts";
import { ifPresent } from "../../base/system/look.ts";
import { renderSweep, type Sweep } from "./render.ts";
import { survey } from "./survey.ts";

export async function startTidy(invocation: Invocation): Promise<number> {
  const project = await openProject(invocation);
  const { settings, state } = project;
  // Where no shift has ever run, a preview does not even leave a lock behind.
  const needsLock = settings.apply || ifPresent(() => Deno.statSync(join(state, "lock"))) !== undefined;
  using lock = needsLock ? tryLock(state) : undefined;
  const sweep: Sweep = { repo: slug(project.repo), applied: settings.apply, remove: [], keep: [], failed: [] };
  for (const { remove, ...item } of await survey(project, { isShiftRunning: needsLock && !lock })) {
    try {
      if (settings.apply) await remove?.();
      (remove ? sweep.remove : sweep.keep).push(item);
    } catch (error) {
      if (error instanceof Stop && error.exitCode === 130) throw error;
      sweep.failed.push({ ...item, why: messageOf(error) });
    }
  }
  if (settings.json) printJson(sweep);
  else print(...renderSweep(sweep));
  return sweep.failed.length > 0 ? 1 : 0;
}
