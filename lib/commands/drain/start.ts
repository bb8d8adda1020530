import { warn } from "../../base/terminal.ts";
import type { Invocation } from "../../config/args.ts";
import { labelProblems } from "../../core/backlog/problems.ts";
import { preflight } from "../shift/preflight.ts";
import { configDrift } from "../shift/project.ts";
import { preview } from "./preview.ts";

export async function startDrain(invocation: Invocation): Promise<void> {
  const project = await preflight(invocation, ({ repo, settings }) => labelProblems(repo, settings));
  const drift = configDrift(project);
  if (drift) warn(drift);
  // A dry run loads nothing that only a shift needs.
  await (project.settings.dryRun ? preview(project) : (await import("./run.ts")).runDrain(project));
}
