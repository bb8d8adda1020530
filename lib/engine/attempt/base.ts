import type { Base, Yard } from "../../adapters/git/workspace.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { fatal } from "../../base/stop.ts";
import { lines } from "../../base/text/paragraphs.ts";
import { lastLines } from "../../base/text/tail.ts";
import { shortSha } from "../../base/text/words.ts";
import { type CommandResult, runCommand, type Runner, type Site, withServices } from "./command.ts";
import { equip, type Supplier, withFreshWorkspace } from "./prepare.ts";

/** The first of the project's commands that failed, if one did. */
export type Failure = CommandResult;
export type BaseResult = Failure | undefined;

type Prover = Runner & Supplier & Yard;

/** Runs `work` in a fresh workspace on a commit, with services up and setup done, and removes the workspace. */
export function inThrowaway<T>(
  prover: Prover,
  name: string,
  { commit, base, setup, id = name }: { commit: string; base: Base; setup?: string; id?: string },
  work: (site: Site) => Promise<T>,
): Promise<T | Failure> {
  return withFreshWorkspace(prover, { name, commit, base }, async (workspace) => {
    const site = { id, workspace };
    const steps = async (): Promise<T | Failure> => await failureOf(prover, site, "setup", setup) ?? await work(site);
    await equip(prover, workspace, commit);
    return await withServices(prover, site, steps, (servicesUp) => servicesUp);
  });
}

export async function failureOf(
  runner: Runner,
  site: Site,
  name: string,
  command: string | undefined,
): Promise<BaseResult> {
  if (!command) return undefined;
  const result = await runCommand(runner, site, name, command);
  return result.ok ? undefined : result;
}

/** Whether setup and a gate pass on a commit, in a workspace that no agent has touched. Each is tried once a shift. */
export function gateBase(shift: Shift, base: Base, gate = shift.commands.verify): Promise<BaseResult> {
  const { setup } = shift.commands;
  const key = keyOf(base, gate);
  if (!setup && !gate) return Promise.resolve(undefined);
  const prove = (): Promise<BaseResult> =>
    inThrowaway(shift, "_base", { commit: base.commit, base, setup }, (site) => failureOf(shift, site, "gate", gate));
  if (!shift.bases.has(key)) shift.bases.set(key, shift.baseTurn(() => shift.gateTurn(prove)));
  return shift.bases.get(key)!;
}

/** How the shift's gate did on a base, if it has been tried there. */
export function knownResult(shift: Shift, base: Base): Promise<BaseResult> | undefined {
  return shift.bases.get(keyOf(base, shift.commands.verify));
}

function keyOf({ commit }: Base, gate: string | undefined): string {
  return `${commit} ${gate}`;
}

export function describeFailure({ name, command, how, tail, hint }: Failure, where: string): string {
  const output = lastLines(tail, 15).replace(/^/gm, "  │ ");
  return lines(`${name === "gate" ? "The gate" : name} (${command}) ${how} on ${where}.`, tail && output, hint);
}

/** Stops the shift if the base is red: every issue would fail there, or set about the same repair. */
export function refuseRedBase(base: Base, failure: BaseResult): void {
  if (!failure) return;
  throw fatal(
    `The base is red. ${describeFailure(failure, `${base.name} at ${shortSha(base.commit)}`)}\n` +
      `Fix ${base.name}, or set the right commands with --setup and --verify. ` +
      "If an issue is there to fix it, pass --red-base.",
  );
}
