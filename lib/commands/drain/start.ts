import { warn } from "../../base/terminal.ts";
import type { Invocation } from "../../config/args.ts";
import { labelProblems } from "../../core/backlog/problems.ts";
import { isLabelled } from "../../core/batch/admission.ts";
import { printResult } from "../../report/result.ts";
import { perCheckout } from "../several/dirs.ts";
import { issuesNamed } from "../shift/naming.ts";
import { preflight } from "../shift/preflight.ts";
import { configDrift, type Project } from "../shift/project.ts";
import { preview } from "./preview.ts";

export async function startDrain(invocation: Invocation): Promise<number | void> {
  const invocations = await perCheckout(invocation);
  if (invocations.length > 1) return await (await import("./several.ts")).drainSeveral(invocations, open);
  const project = await open(invocations[0]);
  const { dryRun, json } = project.settings;
  const drift = configDrift(project);
  if (drift) warn(drift);
  if (dryRun) return printResult(json, await preview(project));
  // A dry run loads nothing that only a shift needs.
  const [{ runDrain }, { renderSummary }] = await Promise.all([import("./run.ts"), import("../../report/summary.ts")]);
  await runDrain(project, (data) => printResult(json, { data, lines: renderSummary(data) }));
}

async function open(invocation: Invocation): Promise<Project> {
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
  return project;
}
