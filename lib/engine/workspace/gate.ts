import type { Turns } from "../../base/system/turns.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import type { Tools } from "../tools.ts";
import { type Context, runCommand } from "./command.ts";
import { type Clone, type CloneTools, withPreparedClone } from "./fresh_clone.ts";
import type { Spares } from "./spares.ts";

export interface GateOptions {
  /** What the terminal calls this run, if not `gate`. */
  name?: string;
  /** A shorter time limit than `--command-timeout`. */
  limit?: number;
  /** A test can fail once under load, so a tree that has failed can be tried once more. A machine can fail too. */
  again?: "if red" | "always";
  spares?: Spares;
  /** Another queue than that of the gates. */
  inTurn?: Turns;
}

/** Setup and a gate in a fresh clone. The result is that of the first to fail, and holds for that tree for the shift. */
export async function gateTree(
  tools: CloneTools & Tools<"gates">,
  clone: Clone,
  gate: string,
  { name = "gate", limit = Infinity, again, spares, inTurn = tools.gates.inTurn }: GateOptions = {},
): Promise<CommandResult> {
  const { gates, git, commands, settings } = tools;
  const key = JSON.stringify([await git.objects.treeOf(clone.commit), commands.setup, gate]);
  const options = { limit: Math.min(limit, settings.commandTimeout) };
  const earlier = gates.byTree.get(key);
  const result = (async () => {
    // A run that was cut short, perhaps for another issue, says nothing of the tree.
    const known = await earlier?.catch(() => undefined);
    const hadLessTime = known?.timedOut && known.name === "gate" && known.ms < options.limit / 1.1;
    if (known && !hadLessTime && (!again || (known.ok && again === "if red"))) return known;
    const run = async (context: Context): Promise<CommandResult> => ({
      ...await runCommand(tools, context, name, gate, options),
      name: "gate",
    });
    const ran = await spares?.run(clone, (context) => inTurn(() => run(context))) ??
      await inTurn(() => withPreparedClone(tools, clone, run));
    if (ran.ok && name === "gate") gates.took.gate = ran.ms;
    return ran;
  })();
  gates.byTree.set(key, result);
  return await result;
}

/** Gives a red gate a second run, which costs less than an agent would. If that passes, the gate is flaky. */
export async function gateTwice(
  tools: CloneTools & Tools<"gates">,
  clone: Clone,
  gate: string,
  spares?: Spares,
): Promise<{ result: CommandResult; isFlaky: boolean }> {
  const first = await gateTree(tools, clone, gate, { again: "if red", spares });
  if (first.ok || first.timedOut) return { result: first, isFlaky: false };
  const result = await gateTree(tools, clone, gate, { again: "if red" });
  const isFlaky = result.ok && first.name === "gate";
  if (isFlaky) tools.emit({ kind: "gate_flaked", id: clone.id ?? clone.name, failure: first });
  return { result, isFlaky };
}
