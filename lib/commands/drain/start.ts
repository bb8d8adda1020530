import { warn } from "../../base/terminal.ts";
import type { Invocation } from "../../config/args.ts";
import { labelProblems } from "../../core/backlog/problems.ts";
import { isLabelled } from "../../core/batch/admission.ts";
import { issuesNamed } from "../shift/naming.ts";
import { preflight } from "../shift/preflight.ts";
import { configDrift } from "../shift/project.ts";
import { preview } from "./preview.ts";

export async function startDrain(invocation: Invocation): Promise<void> {
  const named = issuesNamed(invocation);
  const opened = await preflight(
    invocation,
    ({ repo, settings }) => named.length > 0 ? [] : labelProblems(repo, settings),
  );
  const { snapshot, settings } = opened;
  const issues = named.flatMap((number) => snapshot.issues.get(number) ?? []);
  const waived = issues.filter((issue) => !isLabelled(issue, snapshot, settings)).map(({ number }) => number);
  const project = { ...opened, settings: { ...settings, waived } };
  for (const number of named) if (!snapshot.issues.has(number)) warn(`#${number} is not an open issue.`);
  const drift = configDrift(project);
  if (drift) warn(drift);
  // A dry run loads nothing that only a shift needs.
  await (project.settings.dryRun ? preview(project) : (await import("./run.ts")).runDrain(project));
}
