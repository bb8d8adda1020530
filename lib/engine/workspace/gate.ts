import type { CommandResult } from "../../core/project/commands.ts";
import type { Tools } from "../tools.ts";
import { runCommand } from "./command.ts";
import { type Clone, type CloneTools, withPreparedClone } from "./fresh_clone.ts";

export interface GateOptions {
  /** What the terminal calls this run, if not `gate`. */
  name?: string;
  /** A shorter time limit than `--command-timeout`. */
  limit?: number;
  /** Runs it even if this tree has been tried. */
  again?: boolean;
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
  if (again || !gates.byTree.has(key)) {
    const result = gates.inTurn(() =>
      withPreparedClone(tools, clone, async (context) => ({
        ...await runCommand(tools, context, name, gate, options),
        name: "gate",
      }))
    );
    gates.byTree.set(key, result);
    // A run that was cut short says nothing of the tree.
    result.catch(() => gates.byTree.delete(key));
  }
  return await gates.byTree.get(key)!;
}
