// `polako plan` and `polako health`: a read-only model drafts, and another process, which runs no model, files.
import { isAbsolute, join, relative } from "node:path";
import { Meter } from "../../core/runs/meter.ts";
import type { Run } from "../../adapters/agents/run.ts";
import type { Invocation } from "../../config/args.ts";
import { print, printJson } from "../../base/terminal.ts";
import { probe } from "../../adapters/sandbox/probe.ts";
import { slug } from "../../core/address.ts";
import { measureCommit } from "../health/archive.ts";
import { appendRecord } from "../../report/records/append.ts";
import { notify } from "../../report/notify.ts";
import { refusal } from "../shift/preflight.ts";
import { usageOf } from "../shift/records.ts";
import { priceLine } from "../stats/price.ts";
import { fatal, messageOf, Stop, usage } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { ifPresent } from "../../base/system/look.ts";
import { shellLine } from "../../base/text/shell.ts";
import { count, dollars } from "../../base/text/words.ts";
import { fenced } from "../../core/trust/markdown.ts";
import { draftingBrief } from "./brief.ts";
import { documentNamed, readDocument } from "./document.ts";
import { draftProposals } from "./draft.ts";
import type { Filed } from "./file.ts";
import { type FilingVerb, restart } from "./narrow.ts";
import { describeOutcome, type Outcome } from "./outcome.ts";
import { headOf } from "./repository.ts";
import { openSite, type Site } from "./site.ts";
import { trustedIssues } from "./trusted_issues.ts";

interface Assignment {
  verb: FilingVerb;
  doc?: string;
  /** The sections of the brief that say what to do. */
  task(): Promise<string[]>;
}

const SKILLS = { plan: "polako:plan-backlog", health: "polako:review-health" };
const MAX_MEASURES = 25;

export async function planWithModel(invocation: Invocation): Promise<void> {
  const named = documentNamed(invocation);
  const { brief } = invocation.flags;
  if ((named && brief) || (!named && !brief)) {
    throw usage("A plan comes from either a document or a brief.\nRun polako plan DOC, or polako plan --brief TEXT.");
  }
  const site = await openSite(invocation);
  // A full path names a file in the checkout, and GitHub knows it by its path from the root.
  const local = named && isAbsolute(named) && ifPresent(() => Deno.realPathSync(named));
  const doc = local ? relative(site.checkout.root, local) : named;
  if (doc) await readDocument(site.repository, doc);
  const plan = doc ? `The document ${JSON.stringify(doc)}. Read it whole.` : `The operator's own words:\n\n${brief}`;
  await propose(site, { verb: "plan", doc, task: () => Promise.resolve([`## The plan\n\n${plan}`]) });
}

export async function healthWithModel(invocation: Invocation): Promise<void> {
  const site = await openSite(invocation);
  const { repository, settings: { focus } } = site;
  const task = async (): Promise<string[]> => {
    const measures = Object.entries(await measureCommit(repository, headOf(repository).commit))
      .map(([name, value]) =>
        `${name}: ${JSON.stringify(Array.isArray(value) ? value.slice(0, MAX_MEASURES) : value)}`
      );
    return [
      ...(focus ? [`## Focus\n\n${focus}`] : []),
      `## Measures\n\nEach list has the worst first, and at most ${MAX_MEASURES}.\n\n${fenced(measures.join("\n"))}`,
    ];
  };
  await propose(site, { verb: "health", task });
}

async function propose(site: Site, assignment: Assignment): Promise<void> {
  const { settings, repository, log } = site;
  const repo = slug(repository.address);
  const file = join(site.state, "drafts", `${assignment.verb}-${site.shift}.json`);
  const runs: Run[] = [];
  let fresh: Filed[] = [];
  try {
    await draft(site, assignment, file, runs);
    const outcome = await handOver(site, assignment, file);
    const wanted = outcome.proposals.filter(({ status }) => status === "new");
    if (!settings.dryRun) fresh = wanted;
    const tasks = wanted.filter(({ isEpic }) => !isEpic).length;
    const price = tasks > 0 ? await priceLine(settings.metrics, repo, tasks) : undefined;
    if (settings.json) printJson({ ...outcome, price });
    else print(...describeOutcome(outcome), ...(price ? ["", price] : []));
    const reason = `${count(fresh.length, "proposal")} to approve or close`;
    if (fresh.length > 0) await notify(settings.notify, repo, { event: "proposed", reason }, log);
  } catch (error) {
    if (!interrupted.aborted) await notify(settings.notify, repo, { event: "stopped", reason: messageOf(error) }, log);
    throw error;
  } finally {
    record(site, assignment, runs, fresh);
  }
}

async function draft(site: Site, { verb, task }: Assignment, file: string, runs: Run[]): Promise<void> {
  const { settings, repository, workspace, secrets, log } = site;
  if (repository.obstacle && !settings.dryRun) throw fatal(repository.obstacle);
  const { branch, commit } = headOf(repository);
  const { problems, billing } = await probe(site.sandbox, { ...site, claude: settings.claude });
  if (problems.length > 0) throw refusal(problems);
  await site.origin.fetch([branch]);
  const issues = await trustedIssues(repository, settings.trustedBots);
  const facts = { repo: slug(repository.address), commit, maxIssues: settings.maxIssues, issues };
  const brief = draftingBrief(facts, await task());
  const skill = settings.skill ?? SKILLS[verb];
  log.say(`Drafting with ${skill}, read-only, from ${branch}${billing ? `. Billing: ${billing}` : ""}.`);
  try {
    await workspace.moveTo(commit, { name: branch, commit });
    const drafting = { place: workspace.place, skill, argument: "", brief, commit, secrets, file };
    const meter = new Meter(settings);
    const proposals = await draftProposals(site, drafting, { meter, onRun: (run) => runs.push(run) });
    log.say(`Drafted ${count(proposals.length, "proposal")}; ${dollars(meter.unknown ? undefined : meter.reported)}.`);
  } finally {
    await workspace.remove();
  }
}

/** The draft is deleted only once it is filed. */
async function handOver(
  { settings, repository, log }: Site,
  { verb, doc }: Assignment,
  file: string,
): Promise<Outcome> {
  const { address } = repository;
  const repo = `${address.host}/${slug(address)}`;
  const args = ["--repo", repo, "--max-issues", `${settings.maxIssues}`, "--proposals", "-"];
  if (doc) args.push(`--design=${doc}`);
  const kept = `The draft is kept. To file it without paying again:\n  ` +
    `${shellLine(["polako", verb, ...args])} < ${shellLine([file])}`;
  const flags = ["--json", ...(settings.dryRun ? ["--dry-run"] : [])];
  const { code, stdout } = await restart(verb, [...args, ...flags], Deno.readTextFileSync(file)).catch((error) => {
    log.warn(messageOf(error));
    return { code: 1, stdout: "" };
  });
  if (code !== 0) throw new Stop(interrupted.aborted ? 130 : 1, `Filing did not finish. ${kept}`);
  if (settings.dryRun) log.say(kept);
  else Deno.removeSync(file);
  return JSON.parse(stdout);
}

/** A record a run, so that a failed draft's cost counts too. The last one gets what was filed. */
function record({ settings, repository, shift }: Site, { verb, doc }: Assignment, runs: Run[], fresh: Filed[]): void {
  for (const run of runs) {
    const filed = run === runs.at(-1) ? fresh : [];
    appendRecord(settings.metrics, {
      v: 1,
      kind: verb,
      repo: slug(repository.address),
      shift,
      tag: settings.runTag,
      ts: new Date(run.started).toISOString(),
      ...usageOf(run, settings),
      skill: settings.skill ?? SKILLS[verb],
      requested_model: settings.model,
      requested_effort: settings.effort,
      vision: doc,
      cap: settings.maxIssues,
      issues_created: filed.length,
      epics_created: filed.filter(({ isEpic }) => isEpic).length,
    });
  }
}
