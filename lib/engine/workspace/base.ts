import { branchOf } from "../../core/backlog/policy.ts";
import type { Base } from "../../core/backlog/stack.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import { pushRefusedError, redBaseError } from "../../core/wording/stops.ts";
import type { Tools } from "../tools.ts";
import { type CloneTools, withPreparedClone } from "./fresh_clone.ts";
import { gateTree } from "./gate.ts";

export type GateTools = CloneTools & Tools<"gates">;

/** Fetches the base and brings the operator's own copy of it up to date. Work starts from origin's commit regardless. */
export async function syncBase(tools: Tools<"git" | "settings" | "emit">): Promise<Base> {
  const { git, emit } = tools;
  const name = baseName(tools);
  const [commit] = await git.fetch([name]) as [string];
  const why = await git.fastForward(name, commit);
  if (why) emit({ kind: "checkout_not_updated", branch: name, why });
  return { name, commit };
}

/** The branch that work starts from and goes to. */
export function baseName({ git, settings }: Tools<"git" | "settings">): string {
  return settings.base || git.defaultBranch;
}

/**
 * The command that fails on a base, of setup and a gate, in a clone that no agent has touched. Each is tried once a shift,
 * unless `afresh`.
 */
export function gateBase(
  tools: GateTools,
  base: Base,
  gate = tools.commands.verify,
  { afresh = false } = {},
): Promise<CommandResult | undefined> {
  const { gates, commands, settings } = tools;
  if (!commands.setup && !gate && !(afresh && settings["services.up"])) return Promise.resolve(undefined);
  const key = keyOf(base, commands.setup, gate);
  const prove = async (): Promise<CommandResult | undefined> => {
    // The base of a stacked issue holds other issues' work.
    const isTrusted = base.commit === await tools.git.commit(`refs/remotes/origin/${baseName(tools)}`);
    const clone = { name: "_base", commit: base.commit, base, isTrusted };
    if (!gate) return await gates.inTurn(() => withPreparedClone(tools, clone, () => Promise.resolve(undefined)));
    const result = await gateTree(tools, clone, gate, { again: afresh ? "always" : undefined });
    return result.ok ? undefined : result;
  };
  if (afresh || !gates.results.has(key)) gates.results.set(key, gates.onBase(prove));
  return gates.results.get(key)!;
}

function keyOf({ commit }: Base, setup: string | undefined, gate: string | undefined): string {
  return JSON.stringify([commit, setup, gate]);
}

/** Before any money is spent: setup and a gate pass on the base, unless the operator knows that they do not. */
export async function proveBase(tools: GateTools, base: Base, gate = tools.commands.verify): Promise<void> {
  if (tools.settings.redBase || (!tools.commands.setup && !gate)) return;
  const first = await gateBase(tools, base, gate);
  const mayBeChance = first?.name === "gate" && !first.timedOut;
  const failure = mayBeChance ? await gateBase(tools, base, gate, { afresh: true }) : first;
  if (failure) throw redBaseError(base, failure);
  if (first) tools.emit({ kind: "gate_flaked", id: "_base", failure: first });
  if (gate === tools.commands.verify) tools.emit({ kind: "base_passed", base });
}

/** Before any money is spent: a commit could be signed, and a push would be let in. */
export async function provePush(
  { git, forge, settings }: Tools<"git" | "forge" | "settings">,
  base: Base,
): Promise<void> {
  const pushed = await git.tryPush({ branch: branchOf(0, settings), commit: base.commit });
  if (pushed.kind === "refused") throw pushRefusedError(forge.repo, pushed.why);
}
