import { basename, join } from "node:path";
import { homeFolder, makePrivateFolder } from "../../base/system/folders.ts";
import { interrupted, regardless } from "../../base/system/interrupt.ts";
import { ifPresent, statOf } from "../../base/system/look.ts";
import { run, type Sink, stream } from "../../base/system/process.ts";
import { oneLine } from "../../base/text/printable.ts";
import { shellLine } from "../../base/text/shell.ts";
import { localPorts } from "../../core/network/allowlist.ts";
import { keysOfCommand } from "../../core/network/credentials.ts";
import type { ProjectFiles } from "../../core/network/registries.ts";
import { issueOfWorkspace, type Place } from "../../core/place.ts";
import { type Env, filtered, named, withoutGitHub } from "../../core/trust/variables.ts";
import type { Enclosed, Ended, Launch, Sandbox, StepOptions } from "../../engine/ports/sandbox.ts";
import { cacheWrites } from "./caches.ts";
import { confine, interiorOf, MAC, SHORT_TEMP, tempOf } from "./confine.ts";
import { type Rule, settle } from "./description.ts";
import { DISARM } from "./disarm.ts";
import { allowed, cachesIn, ownFolders, withoutModelKeys, withoutRegistryTokens } from "./environment.ts";
import { hintFor, type Scene } from "./hint.ts";
import { namedHosts } from "./hosts.ts";
import { prepare, type Prepared, type Start } from "./launch.ts";
import { type ControlGroup, deleteHugeFiles, findControlGroup, watchHeadroom } from "./limits.ts";
import { realOf } from "./paths.ts";
import { gitHubCredentials, otherCredentials } from "./private_paths.ts";
import { cleanUpsOf, scratchPrefix } from "./reaper.ts";
import { refusalLog } from "./refusals.ts";
import { type Repository, type Survey, survey } from "./survey.ts";
import { atTerminal, findPseudoTerminal } from "./terminal.ts";

export interface SandboxOptions extends Repository {
  /** Reads what the project's base says of its packages. */
  projectFiles?(): Promise<ProjectFiles>;
  /** The mark of the shift's reaper. */
  mark?: Env;
  /** The folder that the reaper was started for, if that is not `state`. */
  reaped?: string;
  /** Tells the operator what was refused or left out. Each text comes once. */
  warn?(text: string): void;
}

const GIT = { GIT_CONFIG_NOSYSTEM: "1", GIT_TERMINAL_PROMPT: "0" };
const CLEAN_UP_LIMIT = 120_000;

/** Looks at nothing and writes nothing until the first command. */
export function openSandbox(options: SandboxOptions): Sandbox {
  const { settings, state, mark = {}, reaped = state } = options;
  const confined = !settings.unconfined;
  const refusals = refusalLog(options.warn, options.sources);
  let found: Survey | undefined;
  let group: Promise<ControlGroup | undefined> | undefined;
  const surveyed = (): Survey => found ??= survey(options, Deno.env.toObject());

  /** What the settings allow any command of the operator's variables. */
  function generalEnv(operator: Env): Env {
    const passed = allowed(operator, settings["sandbox.env"]);
    return { ...withoutModelKeys(passed, operator, keysOfCommand(settings.buildCmd)), ...GIT, ...mark };
  }

  function offline(place: Place, argv: readonly string[], own: Env, more?: Env): Enclosed {
    const operator = Deno.env.toObject();
    const interior = confined ? interiorOf(surveyed(), place, operator.PATH) : undefined;
    const env = withoutGitHub({ ...own, ...interior?.env ?? loggedOut(operator, place), ...more }, operator);
    if (!interior) return { argv, cwd: place.workspace, env, clearEnv: true };
    return confine(argv, env, { rules: interior.rules, cwd: place.workspace, network: { kind: "none" } });
  }

  /** Notes how to make a workspace safe again. The reaper does it if polako is killed before `release`. */
  function occupy(place: Place): void {
    if (!issueOfWorkspace(basename(place.workspace)) || isOccupied(reaped, place)) return;
    const { argv, cwd, env } = offline(place, DISARM, named(Deno.env.toObject(), ["PATH", "HOME"]));
    const variables = Object.entries(env!).map(([name, value]) => `${name}=${value}`);
    makePrivateFolder(cleanUpsOf(reaped));
    const script = `cd ${shellLine([cwd!])} && exec ${shellLine(["env", "-i", ...variables, ...argv])}\n`;
    Deno.writeTextFileSync(cleanUpOf(reaped, place), script, { mode: 0o600 });
  }

  function enclose(place: Place, argv: string[], { env, onlyLooks }: StepOptions = {}): Enclosed {
    if (!onlyLooks) occupy(place);
    return offline(place, argv, withoutRegistryTokens(generalEnv(Deno.env.toObject()), []), env);
  }

  async function prepared(start: Start, hasTerminal?: boolean): Promise<Prepared> {
    const { place, argv, needs, isSetup, owner = "" } = start;
    const operator = Deno.env.toObject();
    const env = generalEnv(operator);
    occupy(place);
    if (!confined) {
      const command = offline(place, argv, isSetup ? env : withoutRegistryTokens(env, []), {
        ...needs?.env,
        ...start.env,
      });
      return { command, [Symbol.asyncDispose]: () => Promise.resolve() };
    }
    return await prepare({
      repository: options,
      survey: surveyed(),
      files: await options.projectFiles?.() ?? { paths: [], texts: new Map() },
      group: await (group ??= findControlGroup(operator)),
      env,
      scratchPrefix: scratchPrefix(mark),
      hasTerminal,
      onRefused: (target) => needs?.needlessHosts?.includes(target.host) || refusals.add(owner, target),
      warn: refusals.warn,
    }, start);
  }

  async function runLaunch(launch: Launch, stdout: Sink, stderr: Sink): Promise<Ended> {
    const { place, stdin, limit, signal = interrupted } = launch;
    const started = new Date();
    await using ready = await prepared(launch);
    using watch = watchHeadroom(place.workspace);
    const command = { ...ready.command, stdin, limit, signal: AbortSignal.any([signal, watch.signal]) };
    const exit = await stream(command, stdout, stderr).catch((error) =>
      watch.signal.aborted && !signal.aborted ? { code: 137, timedOut: false } : Promise.reject(error)
    );
    const exhausted = await watch.finish(exit.code !== 0);
    const deleted = exhausted === "disk" ? await deleteHugeFiles(place, started) : [];
    for (const path of deleted) options.warn?.(`Deleted ${oneLine(path)}, which a command made as it filled the disk.`);
    return { ...exit, exhausted };
  }

  return {
    confined,
    mark,
    enclose,
    run: runLaunch,
    async attach(start) {
      const pseudoTerminal = confined ? findPseudoTerminal() : undefined;
      await using ready = await prepared(start, pseudoTerminal !== undefined);
      return await atTerminal(ready.command, pseudoTerminal);
    },
    async release(place) {
      if (!isOccupied(reaped, place)) return;
      if (statOf(place.workspace)) {
        await run({ argv: ["sh", cleanUpOf(reaped, place)], limit: CLEAN_UP_LIMIT, signal: regardless });
      }
      ifPresent(() => Deno.removeSync(cleanUpOf(reaped, place)));
    },
    takeRefused: refusals.take,
    tempOf: (place) => tempOf(place, confined),
    cacheWrites,
    hint(output) {
      const operator = Deno.env.toObject();
      const rules = confined ? settle([...surveyed().systemSettings, ...surveyed().rules()]) : [];
      return hintFor(
        output,
        sceneOf(options, rules, { ...generalEnv(operator), ...cachesIn(""), TMPDIR: "", PWD: "" }),
      );
    },
  };
}

/** Whether commands have run in a workspace since it was last released. */
function isOccupied(reaped: string, place: Place): boolean {
  return statOf(cleanUpOf(reaped, place)) !== undefined;
}

function cleanUpOf(reaped: string, place: Place): string {
  return join(cleanUpsOf(reaped), basename(place.workspace));
}

function sceneOf({ settings, sources, state, checkout, logins = [] }: Repository, rules: Rule[], passed: Env): Scene {
  const operator = Deno.env.toObject();
  const home = homeFolder();
  const hosts = settings.unconfined ? undefined : namedHosts(settings);
  const special = ["/proc", "/dev", "/sys", SHORT_TEMP, ...MAC ? ["/private/tmp"] : []];
  return {
    home,
    rules,
    sources,
    closed: [realOf(state), realOf(checkout.gitDir), ...special, ...gitHubCredentials(operator, home)],
    credentials: [...otherCredentials(operator, home), ...logins],
    withheld: filtered(operator, (name) => !(name in passed) && !/_proxy$/i.test(name)),
    ports: hosts && localPorts(hosts),
    look(path) {
      const info = statOf(path);
      return info && { real: realOf(path), socket: info.isSocket === true };
    },
  };
}

/** Without a sandbox, gh's config, the keyring and git's credential helpers are at least not found by accident. */
function loggedOut(operator: Env, place: Place): Env {
  const temp = tempOf(place, false).inside;
  return {
    ...ownFolders(operator),
    TMPDIR: temp,
    GH_CONFIG_DIR: join(temp, "no-gh"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_SSH_COMMAND: "false",
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
  };
}
