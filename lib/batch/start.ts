import { dirname, join } from "node:path";
import { gateBase } from "../attempt/base.ts";
import { costLimitReached } from "../backlog/cost_limit.ts";
import type { Invocation } from "../cli/args.ts";
import { print, printJson, say, warn } from "../cli/terminal.ts";
import { issueNumber } from "../cli/value.ts";
import type { Base } from "../git/workspace.ts";
import { opening } from "../report/opening.ts";
import { commandsOf } from "../shift/commands.ts";
import { gateProblems, preflight } from "../shift/preflight.ts";
import { baseName, configDrift } from "../shift/project.ts";
import { provePush } from "../shift/prove.ts";
import { type End, toTheEnd } from "../shift/run.ts";
import { createLabels, type Shift, startShift, syncBase } from "../shift/shift.ts";
import { messageOf, usage } from "../stop.ts";
import { makePrivateFolder } from "../system/folders.ts";
import { allToTheirEnd } from "../system/turns.ts";
import { count } from "../text/words.ts";
import { Batch } from "./batch.ts";
import { integrate, type Integration } from "./integrate.ts";
import { jobsOf } from "./jobs.ts";
import { completeFor } from "./observe.ts";
import { planBatch, select } from "./plan.ts";
import { type Preview, previewOf, renderPreview } from "./preview.ts";
import { renderMarkdown, renderReport } from "./render.ts";
import { branchesOf, type Report, reportOf, rowsOf } from "./report.ts";
import { defaultsOf, runOnBoard } from "./run.ts";

/** What a report holds besides its issues. It is filled in as the night goes, as that may end at any point. */
type Findings = Pick<Report, "redBase" | "integration">;

export async function startBatch(invocation: Invocation): Promise<void> {
  const named = issuesNamed(invocation.operands);
  // A bad --jobs is refused before anything is read.
  jobsOf(invocation.flags.jobs ?? "1");
  const project = await preflight(
    invocation,
    ({ repo, settings }) => named.length > 0 ? [] : gateProblems(repo, settings),
  );
  const { settings, snapshot } = project;
  const jobs = jobsOf(settings.jobs);
  const drift = configDrift(project);
  if (drift) warn(drift);
  const commands = commandsOf(project, project.repo.files);
  const defaults = defaultsOf(commands);
  const request = { numbers: select(snapshot, settings, named), policy: settings, ungated: settings.ungated };
  const plan = planBatch(await completeFor(project, snapshot, request), request);
  const preview = previewOf(plan, snapshot, settings, baseName(project), defaults);
  if (settings.dryRun) {
    say(...opening("batch", project, commands, {}));
    return settings.json ? printJson(preview) : print(...renderPreview(preview));
  }

  await using shift = await startShift(project);
  const facts = { billing: shift.billing, log: shift.log.file, pace: `${count(jobs, "agent")} at once` };
  shift.log.show([...opening("batch", shift, commands, facts), ...renderPreview(preview), ""]);
  const batch = new Batch(shift, snapshot, request.numbers, jobs, defaults);
  const found: Findings = {};
  await toTheEnd(shift, () => night(batch, preview, found), (reason) => tell(shift, reportOf(batch, reason, found)));
}

function issuesNamed(operands: readonly string[]): number[] {
  return operands.flatMap((word) => word.split(",").filter(Boolean)).map((word) => {
    const number = issueNumber(word);
    if (!number) throw usage(`polako batch takes issue numbers, such as 12 15, and got ${JSON.stringify(word)}.`);
    return number;
  });
}

async function night(batch: Batch, { waves }: Preview, found: Findings): Promise<End> {
  const { shift } = batch;
  const hasWork = waves.length > 0;
  await createLabels(shift, [shift.settings.reviewLabel]);
  const base = await syncBase(shift);
  if (hasWork) await provePush(shift, base);
  await allToTheirEnd([runOnBoard(batch), hasWork && checkBase(shift, base, found)]);
  found.integration = await together(batch);
  if (shift.meter.isSpent) return costLimitReached(shift.settings.maxSessionCost);
  const isClear = rowsOf(batch).every(({ result }) => ["green", "absorbed", "merged"].includes(result));
  return { reason: "nothing more can be started", event: isClear ? "cleared" : "stuck" };
}

async function checkBase(shift: Shift, base: Base, found: Findings): Promise<void> {
  const failure = await gateBase(shift, base);
  if (!failure) return;
  found.redBase =
    `The base is red: ${failure.command} ${failure.how} on ${base.name}. Gates that fail are put down to that.`;
  shift.log.warn(found.redBase);
}

async function together(batch: Batch): Promise<Integration | undefined> {
  const { shift } = batch;
  const branches = branchesOf(batch, ["green", "unproven"]);
  if (!shift.settings.integration || branches.length === 0) return undefined;
  shift.log.say(`Merging ${count(branches.length, "branch", "branches")} in a throwaway workspace.`);
  await shift.origin.fetchWithHistory([baseName(shift)]);
  // These refs outlive a branch that was merged and deleted just now.
  await shift.origin.fetchFrom("origin", branches.map(({ pull }) => `refs/pull/${pull.number}/head`));
  return await integrate(shift, await syncBase(shift), branches);
}

function tell(shift: Shift, report: Report): void {
  const file = save(shift, report);
  if (shift.settings.json) printJson(report);
  else print(...renderReport(report), ...(file ? ["", `The full report: ${file}`] : []));
}

/** Each shift has a folder of its own, so no report is ever overwritten. */
function save({ log, id }: Shift, report: Report): string | undefined {
  if (!log.file) return undefined;
  try {
    const folder = makePrivateFolder(join(dirname(log.file), id));
    const texts = { "summary.json": JSON.stringify(report, null, 2), "summary.md": renderMarkdown(report) };
    for (const [name, text] of Object.entries(texts)) {
      Deno.writeTextFileSync(join(folder, name), text, { createNew: true, mode: 0o600 });
    }
    return join(folder, "summary.md");
  } catch (error) {
    return void warn(`The report was not saved: ${messageOf(error)}`);
  }
}
