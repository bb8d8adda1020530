import { join } from "node:path";
import { styled } from "../../base/terminal.ts";
import type { Workspace } from "../../adapters/git/workspace.ts";
import type { Log } from "../../report/log.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { regardless } from "../../base/system/interrupt.ts";
import { ifPresent } from "../../base/system/look.ts";
import { type Command, stream } from "../../base/system/process.ts";
import { toAll } from "../../base/system/sinks.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { tailKeeper } from "../../base/text/tail.ts";

/** What it takes to run the project's commands: a shift has it all. */
export type Runner = Pick<Shift, "settings" | "sandbox" | "log" | "board" | "checkout" | "gateTurn">;

/** A workspace, and who it is for: an issue's number, `_base` or `_integration`. */
export interface Site {
  workspace: Workspace;
  id: string;
  /** More variables for its commands. */
  env?: Record<string, string>;
}

export interface CommandResult {
  /** Which of the project's commands it was, such as `gate`, and its text. */
  name: string;
  command: string;
  ok: boolean;
  /** `exits with 1`, or `runs into its time limit of 30m`. */
  how: string;
  tail: string;
  /** Which setting would open what it missed in the sandbox. */
  hint?: string;
  ms: number;
}

/** Clean-up must not hold an interrupted shift for long. */
const CLEAN_UP_LIMIT = 120_000;

/** COMMAND FILE: runs the command with its output going to the file, then prints the end of that. */
const BY_WAY_OF_A_FILE = 'sh -c "$1" >>"$2" 2>&1; code=$?; tail -c 100000 "$2"; exit $code';

export function siteEnv({ workspace, id, env }: Site): Record<string, string> {
  return {
    CI: "1",
    POLAKO_ISSUE: id,
    POLAKO_WORKSPACE: workspace.path,
    AFK_TICKET: id,
    AFK_WORKTREE: workspace.path,
    ...env,
  };
}

export function whoIs({ id }: Site): string {
  return id.startsWith("_") ? id.slice(1) : `#${id}`;
}

/** Shows a command's output, or an agent's words, set off from polako's own. */
export function sayQuoted(log: Log, text: string): void {
  for (const line of text.split("\n")) if (line) log.say(styled("dim", `  │ ${line}`));
}

/** Runs one of the project's commands in a workspace, confined and time-limited. */
export function runCommand(
  runner: Runner,
  site: Site,
  name: string,
  command: string,
  options: Partial<Command> = {},
): Promise<CommandResult> {
  return execute(runner, site, name, command, {
    ...runner.sandbox.enclose(site.workspace.place, ["sh", "-c", command], { env: siteEnv(site) }),
    ...options,
  });
}

/** Brackets an attempt with the services and the teardown, whatever ends it. `onFailure` is for `services.up`. */
export async function withServices<T>(
  runner: Runner,
  site: Site,
  work: () => Promise<T>,
  onFailure: (result: CommandResult) => T,
): Promise<T> {
  const { "services.up": up, "services.down": down, teardown } = runner.settings;
  const cleanUp = { signal: regardless, limit: Math.min(runner.settings.commandTimeout, CLEAN_UP_LIMIT) };
  const warnIfFailed = ({ name, ok, how }: CommandResult): void => {
    if (!ok) runner.log.warn(`${whoIs(site)} ${name} ${how}.`);
  };
  const { workspace } = site;
  const stop = async (): Promise<void> => {
    if (down) warnIfFailed(await runService(runner, site, "services.down", down, cleanUp));
    workspace.remember({ servicesUp: false });
  };
  // A shift that was killed could not stop them.
  if (workspace.note.servicesUp) await stop();
  try {
    if (up) {
      workspace.remember({ servicesUp: true });
      const started = await runService(runner, site, "services.up", up);
      if (!started.ok) return onFailure(started);
    }
    return await work();
  } finally {
    if (teardown) warnIfFailed(await runCommand(runner, site, "teardown", teardown, cleanUp));
    if (up || down) await stop();
  }
}

/** Services run unconfined in the checkout. Their output goes by way of a file, which a daemon may keep open. */
function runService(
  runner: Runner,
  site: Site,
  name: string,
  command: string,
  options: Partial<Command> = {},
): Promise<CommandResult> {
  const file = join(makePrivateFolder(site.workspace.place.aside), `${name}.log`);
  ifPresent(() => Deno.removeSync(file));
  const argv = ["sh", "-c", BY_WAY_OF_A_FILE, "sh", command, file];
  return execute(runner, site, name, command, {
    argv,
    cwd: runner.checkout.root,
    env: siteEnv(site),
    startsDaemons: true,
    ...options,
  });
}

function execute(
  { log, board, sandbox, settings }: Runner,
  site: Site,
  name: string,
  command: string,
  child: Partial<Command> & Pick<Command, "argv">,
): Promise<CommandResult> {
  const limit = child.limit ?? settings.commandTimeout;
  return board.during({ who: whoIs(site), doing: name, latest: command }, async () => {
    log.detail(`${whoIs(site)} ${name}: ${command}`);
    const output = tailKeeper();
    const started = performance.now();
    const exit = await stream({ ...child, limit }, toAll(log.sink(), output.add), toAll(log.sink(), output.add));
    const ok = exit.code === 0 && !exit.timedOut;
    const how = exit.timedOut ? `runs into its time limit of ${formatDuration(limit)}` : `exits with ${exit.code}`;
    const tail = output.text();
    // A service is not confined, so the sandbox cannot be why it failed.
    const hint = ok || child.startsDaemons ? undefined : sandbox.hint(tail);
    return { name, command, ok, how, tail, hint, ms: performance.now() - started };
  });
}
