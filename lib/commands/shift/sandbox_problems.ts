import { claudeCode } from "../../adapters/agents/claude_code.ts";
import { allProblems, type Findings, probe } from "../../adapters/sandbox/probe.ts";
import { removeFolder } from "../../base/system/remove_folder.ts";
import { which } from "../../base/system/which.ts";
import type { Sandbox } from "../../engine/ports/sandbox.ts";
import type { Project } from "./project.ts";
import { sandboxOf } from "./wiring.ts";

/** What a shift would find as it starts, so that a refusal names that too. It leaves nothing behind. */
export async function sandboxProblems(project: Project): Promise<string[]> {
  if (project.settings.dryRun || project.settings.unconfined) return [];
  const state = Deno.makeTempDirSync({ prefix: "polako-" });
  try {
    return allProblems(await probeProject({ ...project, state }));
  } finally {
    await removeFolder(state);
  }
}

/** Probes the sandbox, and Claude Code's login if that is needed. A Claude Code that is missing is a problem of its own. */
export function probeProject(project: Project, sandbox: Sandbox = sandboxOf(project)): Promise<Findings> {
  const { settings, state } = project;
  const asks = (!settings.buildCmd || settings.review) && which(settings.claude);
  return probe(
    sandbox,
    project,
    asks ? claudeCode({ settings, state, sandbox, transcript: () => () => {} }) : undefined,
  );
}
