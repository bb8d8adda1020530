import { join } from "node:path";
import { Meter, type Pause } from "../../core/runs/meter.ts";
import type { Host } from "../../adapters/agents/run.ts";
import type { BaseResult } from "../../engine/attempt/base.ts";
import { AWAITING_ANSWER, labelNamed, NEEDS_HUMAN } from "../../core/backlog/labels.ts";
import type { Policy } from "../../core/backlog/policy.ts";
import { clock } from "../../base/clock.ts";
import { probe } from "../../adapters/sandbox/probe.ts";
import { startReaper } from "../../adapters/sandbox/reaper.ts";
import { openSandbox } from "../../adapters/sandbox/sandbox.ts";
import { credentialFor } from "../../adapters/git/credentials.ts";
import { seededPaths } from "../../adapters/git/furnish.ts";
import { fastForward } from "../../adapters/git/mirror.ts";
import type { Base, Yard } from "../../adapters/git/workspace.ts";
import { identityOf } from "../../adapters/git/workspace_config.ts";
import { slug } from "../../core/address.ts";
import { LONG_PATIENCE } from "../../adapters/github/retry.ts";
import { ensureLabels } from "../../adapters/github/writes.ts";
import { Board } from "../../report/board.ts";
import { newShiftId, openLog } from "../../report/log.ts";
import { type Notice, notify } from "../../report/notify.ts";
import { fatal } from "../../base/stop.ts";
import { homeFolder, stateFolder } from "../../base/system/folders.ts";
import { oneAtATime, type Turns } from "../../base/system/turns.ts";
import type { Secrets } from "../../core/trust/outgoing.ts";
import { secretsInFile, secretsOf } from "../../core/trust/secrets.ts";
import { type Commands, commandsOf } from "../../core/project/commands.ts";
import { Ledger } from "./ledger.ts";
import { tryLock } from "./lock.ts";
import { carrySkill } from "./own_skill.ts";
import { refusal } from "./preflight.ts";
import { baseName, type Project } from "./project.ts";

/** All that the attempts of one `drain`, `batch` or `app` share, from its start to its end. */
export interface Shift extends Omit<Project, "snapshot">, Host, Yard, AsyncDisposable {
  id: string;
  started: number;
  policy: Policy;
  commands: Commands;
  billing?: string;
  meter: Meter;
  ledger: Ledger;
  board: Board;
  /** What must never be posted or pushed. */
  secrets: Secrets;
  seeded: string[];
  /** Setup and gates queue here, as parallel ones may share a port or a database. */
  gateTurn: Turns;
  /** There is one workspace for trying the base. */
  baseTurn: Turns;
  /** How setup and the gate did on each base commit that was tried. */
  bases: Map<string, Promise<BaseResult>>;
  /** Issues to leave alone although the snapshot does not say so: their label did not stick, or they are gone. */
  unlabelled: number[];
  notify(notice: Notice): Promise<void>;
  onPause(pause: Pause): Promise<void>;
}

/** Under `--no-wait`, thrown where the shift would have slept. */
export class WouldWait extends Error {}

const NO_WAIT_PATIENCE = 120_000;
const MAX_SEED_SCAN_BYTES = 1_000_000;

/** What it takes to run something in a workspace, for verbs that need no whole shift. */
export function yardOf({ checkout, settings, state, repo }: Omit<Project, "snapshot">): Yard {
  const identity = identityOf(checkout.config, Deno.env.toObject(), repo.viewer);
  return { checkout, state, identity, sandbox: openSandbox({ settings, checkout, state }) };
}

/** Takes the repository's lock, proves the sandbox and creates the labels. `alongside` runs while the probe does. */
export async function startShift(
  { snapshot: _, ...project }: Project,
  alongside?: (shift: Shift) => Promise<unknown>,
): Promise<Shift> {
  const { settings, repo, checkout, state, client } = project;
  await using undo = new AsyncDisposableStack();
  if (!undo.use(tryLock(state))) {
    throw fatal(
      `Another polako is working ${slug(repo)} on this machine.\n` +
        "Let it finish or stop it; polako status shows where it stands.",
    );
  }
  undo.use(await startReaper(state));
  const id = newShiftId();
  const log = openLog(settings, repo, id);
  const seeded = await seededPaths(checkout, settings.seed);
  if (settings.seed.length > 0 && seeded.length === 0) {
    log.warn(`No untracked file of the checkout matches the seed globs, ${settings.seed.join(", ")}.`);
  }
  await carrySkill(state, project.skill);
  const shift: Shift = {
    ...project,
    ...yardOf(project),
    id,
    log,
    seeded,
    started: clock.now(),
    policy: settings,
    commands: commandsOf(project, repo.files),
    meter: new Meter(settings),
    ledger: new Ledger(),
    board: undo.use(new Board(log)),
    secrets: { values: [], paths: [join(state, "workspaces"), stateFolder(), checkout.root, homeFolder()] },
    gateTurn: settings.verifyLock ? oneAtATime() : (work) => work(),
    baseTurn: oneAtATime(),
    bases: new Map(),
    unlabelled: [],
    notify: (notice) => notify(settings.notify, slug(repo), notice, log),
    onPause: (pause) => announcePause(shift, pause),
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
  const [{ problems, billing }, credential] = await Promise.all([
    probe(shift.sandbox, { checkout, state, claude: settings.buildCmd ? undefined : settings.claude }),
    credentialFor(repo.host),
    alongside?.(shift),
  ]);
  if (problems.length > 0) throw refusal(problems);
  shift.billing = billing;
  const seededSecrets = seeded.flatMap((path) => secretsInSeed(join(checkout.root, path)));
  shift.secrets.values = secretsOf(Deno.env.toObject(), [credential?.password ?? "", ...seededSecrets]);
  client.manners.patience = settings.noWait ? NO_WAIT_PATIENCE : LONG_PATIENCE;
  client.manners.onWait = log.warn;
  const held = undo.move();
  return shift;
}

async function announcePause(shift: Shift, { why, until, isBrief }: Pause): Promise<void> {
  if (isBrief) return;
  const reason = `${why}, until ${new Date(until).toLocaleString()}`;
  if (shift.settings.noWait) throw new WouldWait(reason);
  await shift.notify({ event: "paused", reason });
}

export async function createLabels(shift: Shift, more: readonly string[] = []): Promise<void> {
  const created = await ensureLabels(
    shift.client,
    shift.repo,
    [NEEDS_HUMAN, AWAITING_ANSWER, ...more].map((name) => labelNamed(name)),
  );
  if (created.length > 0) shift.log.say(`Created the labels ${created.join(", ")}.`);
}

/** Fetches the base and brings the operator's own copy of it up to date. Work starts from origin's commit regardless. */
export async function syncBase(shift: Shift): Promise<Base> {
  const name = baseName(shift);
  const [commit] = await shift.origin.fetch([name]) as [string];
  const problem = await fastForward(shift.origin, name, commit);
  if (problem) shift.log.warn(`Your checkout's ${name} was not fast-forwarded, and is left as it is: ${problem}`);
  return { name, commit };
}

function secretsInSeed(path: string): string[] {
  return Deno.statSync(path).size > MAX_SEED_SCAN_BYTES ? [] : secretsInFile(Deno.readTextFileSync(path));
}
