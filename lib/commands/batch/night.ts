import { dirname, join } from "node:path";
import { gateBase } from "../../engine/attempt/base.ts";
import { costLimitReached } from "../../core/backlog/cost_limit.ts";
import { print, printJson, warn } from "../../base/terminal.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { opening } from "../../report/opening.ts";
import { baseName, type Project } from "../shift/project.ts";
import { provePush } from "../shift/prove.ts";
import { type End, toTheEnd } from "../shift/run.ts";
import { createLabels, type Shift, startShift, syncBase } from "../shift/shift.ts";
import { messageOf } from "../../base/stop.ts";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { allToTheirEnd } from "../../base/system/turns.ts";
import { count } from "../../base/text/words.ts";
import { Batch } from "./batch.ts";
import { integrate, type Integration } from "./integrate.ts";
import { runOnBoard } from "./on_board.ts";
import { type Preview, renderPreview } from "./preview.ts";
import { renderMarkdown, renderReport } from "./render.ts";
import { branchesOf, type Report, reportOf, rowsOf } from "./report.ts";
import type { Defaults } from "../../core/batch/terms.ts";

/** What a report holds besides its issues. It is filled in as the night goes, as that may end at any point. */
type Findings = Pick<Report, "redBase" | "integration">;

/** The batch that was asked for, and its plan as it stands now. */
interface Order {
  numbers: readonly number[];
  jobs: number;
  defaults: Defaults;
  preview: Preview;
}

export async function runNight(project: Project, { numbers, jobs, defaults, preview }: Order): Promise<void> {
  await using shift = await startShift(project);
  const facts = { billing: shift.billing, log: shift.log.file, pace: `${count(jobs, "agent")} at once` };
  shift.log.show([...opening("batch", shift, shift.commands, facts), ...renderPreview(preview), ""]);
  const batch = new Batch(shift, project.snapshot, numbers, jobs, defaults);
  const found: Findings = {};
  await toTheEnd(shift, () => work(batch, preview, found), (reason) => tell(shift, reportOf(batch, reason, found)));
}

async function work(batch: Batch, { waves }: Preview, found: Findings): Promise<End> {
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
