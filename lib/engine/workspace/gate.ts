import type { CommandResult } from "../../core/project/commands.ts";
import type { Tools } from "../tools.ts";
import { type Context, runCommand } from "./command.ts";
import { type Clone, type CloneTools, withPreparedClone } from "./fresh_clone.ts";

export interface GateOptions {
  /** What the terminal calls this run, if not `gate`. */
  name?: string;
  /** A shorter time limit than `--command-timeout`. */
  limit?: number;
  /** A test can fail once under load, so a tree that has failed can be tried once more. */
  again?: "if red";
}

/** Setup and a gate in a fresh clone. The result is that of the first to fail, and holds for that tree for the shift. */
export async function gateTree(
  tools: CloneTools & Tools<"gates">,
  clone: Clone,
  gate: string,
  { name = "gate", limit = Infinity, again }: GateOptions = {},
): Promise<CommandResult> {
  const { gates, git, commands, settings } = tools;
  const key = JSON.stringify([await git.objects.treeOf(clone.commit), commands.setup, gate]);
  const options = { limit: Math.min(limit, settings.commandTimeout) };
  const earlier = gates.byTree.get(key);
  const result = (async () => {
    // A run that was cut short, perhaps for another issue, says nothing of the tree.
    const known = await earlier?.catch(() => undefined);
    if (known && (known.ok || !again)) return known;
    const run = async (context: Context): Promise<CommandResult> => ({
      ...await runCommand(tools, context, name, gate, options),
      name: "gate",
    });
    return await gates.inTurn(() => withPreparedClone(tools, clone, run));
  })();
  gates.byTree.set(key, result);
  return await result;
}
