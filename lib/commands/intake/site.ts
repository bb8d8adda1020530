import type { Host } from "../../adapters/agents/run.ts";
import type { Invocation } from "../../config/args.ts";
import { warn } from "../../base/terminal.ts";
import { Workspace } from "../../adapters/git/workspace.ts";
import { newShiftId, openLog } from "../../report/log.ts";
import { openProject, type Project } from "../shift/project.ts";
import { yardOf } from "../shift/shift.ts";
import { homeFolder } from "../../base/system/folders.ts";
import type { Secrets } from "../../core/trust/outgoing.ts";
import { secretsOf } from "../../core/trust/secrets.ts";
import { openRepository, type Repository } from "./repository.ts";

/** All that the model's stage works with. It takes no lock, so a plan can be drafted while a shift runs. */
export interface Site extends Host, Pick<Project, "checkout" | "origin"> {
  shift: string;
  repository: Repository;
  /** A clean clone of the default branch, in which the model finds no ignored file such as `.env`. */
  workspace: Workspace;
  secrets: Secrets;
}

export async function openSite(invocation: Invocation): Promise<Site> {
  const project = await openProject(invocation);
  const { settings, origin, repo } = project;
  const yard = yardOf(project);
  const shift = newShiftId();
  const workspace = new Workspace(yard, `${invocation.verb}-${shift}`);
  return {
    ...yard,
    settings,
    origin,
    shift,
    workspace,
    repository: await openRepository(repo, warn),
    log: openLog(settings, repo, shift),
    secrets: { values: secretsOf(Deno.env.toObject()), paths: [workspace.path, yard.checkout.root, homeFolder()] },
  };
}
