import { carrySkill } from "../../adapters/agents/own_skill.ts";
import { seededPaths } from "../../adapters/git/seed.ts";
import { credentialFor } from "../../adapters/github/credentials.ts";
import { gitHubForge } from "../../adapters/github/forge.ts";
import { LONG_PATIENCE } from "../../adapters/github/retry.ts";
import { ensureLabels } from "../../adapters/github/writes.ts";
import { allProblems } from "../../adapters/sandbox/probe.ts";
import { startReaper } from "../../adapters/sandbox/reaper.ts";
import { clock } from "../../base/clock.ts";
import { fatal } from "../../base/stop.ts";
import { Trash } from "../../base/system/trash.ts";
import { slug } from "../../core/address.ts";
import { AWAITING_ANSWER, IN_PROGRESS, labelNamed, NEEDS_HUMAN } from "../../core/backlog/labels.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { commandsOf } from "../../core/project/commands.ts";
import { Meter } from "../../core/runs/meter.ts";
import { GateQueue } from "../../engine/gate_queue.ts";
import type { Tools } from "../../engine/tools.ts";
import { opening } from "../../report/opening.ts";
import { Reporter } from "../../report/reporter.ts";
import { agentOf, draftingAgent, reviewerOf } from "./agents.ts";
import { tryLock } from "./lock.ts";
import { reconfigured, refusal } from "./preflight.ts";
import type { Project } from "./project.ts";
import { projectSetups } from "./project_setup.ts";
import { checkRules } from "./rules.ts";
import { probeProject } from "./sandbox_problems.ts";
import { SeedSecrets } from "./seed_secrets.ts";
import { demandVersions } from "./versions.ts";
import { gitOf, houseOf, projectSandbox, secretsFor } from "./wiring.ts";

/** One `drain`, `batch` or `app`, from its start to its end. */
export interface Shift extends AsyncDisposable {
  project: Project;
  /** As they were at the start. */
  tools: Tools;
  /** Under the config that a later snapshot shows, and with the seeded files that the checkout has now. */
  toolsFor(snapshot: Snapshot): Promise<Tools>;
  reporter: Reporter;
  /** Who pays for the agent. */
  billing?: string;
}

const NO_WAIT_PATIENCE = 120_000;

/** Takes the repository's lock and proves the sandbox. `alongside` runs while the probe does. */
export async function startShift(project: Project, alongside?: () => Promise<unknown>): Promise<Shift> {
  const { settings, repo, checkout, state, client } = project;
  await using undo = new AsyncDisposableStack();
  if (!undo.use(tryLock(state))) {
    throw fatal(
      `Another polako is working ${slug(repo)} on this machine.\n` +
        "Let it finish or stop it; polako status shows where it stands.",
    );
  }
  const { mark } = undo.use(await startReaper(state));
  const trash = undo.use(new Trash(state));
  const meter = project.together?.meter ?? new Meter();
  const reporter = undo.use(new Reporter(settings, repo, meter, project.together?.id));
  const { log, emit } = reporter;
  await carrySkill(state, project.skill);
  const use = { mark, warn: log.warn };
  const sandbox = projectSandbox(project, use);
  const [findings, credential, rules] = await Promise.all([
    probeProject(project, sandbox),
    credentialFor(repo.host),
    checkRules(project),
    demandVersions(settings, log.warn),
    alongside?.(),
  ]);
  const problems = [...allProblems(findings), ...rules.problems];
  if (problems.length > 0) throw refusal(problems);
  for (const warning of rules.warnings) log.warn(warning.replace("\n", " "));
  if (rules.merging) log.say(`A merge takes ${rules.merging}.`);
  Object.assign(client.options, { patience: settings.noWait ? NO_WAIT_PATIENCE : LONG_PATIENCE, onWait: log.warn });
  const seeds = new SeedSecrets(checkout.root);
  const secrets = secretsFor(project, () => [credential?.password ?? "", ...seeds.values()]);
  const forge = gitHubForge(project.observer, repo);
  const shared = {
    clock,
    emit,
    meter,
    slot: project.together?.slot,
    secrets,
    transcript: log.sink,
    forge: project.together?.neighbours.connect(forge) ?? forge,
    gates: undo.use(new GateQueue(project)),
    house: await houseOf(project),
  };
  const setupOf = projectSetups(log.warn);
  let latest = { settings, sandbox };
  const toolsOf = async (now: Project): Promise<Tools> => {
    const { settings } = now;
    if (JSON.stringify(settings) !== JSON.stringify(latest.settings)) {
      latest = { settings, sandbox: projectSandbox(now, use) };
    }
    meter.limit(state, settings);
    shared.gates.heed(now);
    const seeded = await seededPaths(checkout, settings.seed);
    seeds.watch(seeded);
    const host = { ...latest, state, transcript: log.sink, project: await setupOf(now) };
    return {
      ...shared,
      ...latest,
      agent: agentOf(host),
      reviewer: reviewerOf(host),
      git: gitOf(now, latest.sandbox, seeded, trash),
      commands: commandsOf(now, now.repo.files),
    };
  };
  const tools = await toolsOf(project);
  if (settings.seed.length > 0 && seeds.isEmpty) {
    log.warn(`No untracked file of the checkout matches the seed globs, ${settings.seed.join(", ")}.`);
  }
  const toolsFor = async (snapshot: Snapshot): Promise<Tools> => toolsOf(await reconfigured(project, snapshot));
  const held = undo.move();
  return {
    project,
    tools,
    toolsFor,
    reporter,
    billing: findings.login.billing,
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

/** Prints the settings in force, and `more` of the verb's own. */
export function showOpening(
  { project, tools, reporter: { log }, billing }: Shift,
  verb: string,
  more: Record<string, string>,
): void {
  log.show(opening(verb, project, tools.commands, { billing, log: log.file, ...more }));
}

export async function createLabels({ project, reporter }: Shift, more: readonly string[] = []): Promise<void> {
  const labels = [NEEDS_HUMAN, AWAITING_ANSWER, IN_PROGRESS, ...project.settings.pullLabels, ...more].map((name) =>
    labelNamed(name)
  );
  const created = await ensureLabels(project.client, project.repo, labels);
  if (created.length > 0) reporter.log.say(`Created the labels ${created.join(", ")}.`);
}

/** For a spec or a wave. */
export function draftingTools({ tools, project }: Shift): Tools {
  return { ...tools, agent: draftingAgent({ ...tools, state: project.state }) };
}
