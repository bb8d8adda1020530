import type { Base } from "../../core/backlog/stack.ts";
import type { CommandResult } from "../../core/project/commands.ts";
import type { Git } from "../ports/git.ts";
import type { Workspace } from "../ports/workspace.ts";
import type { Tools } from "../tools.ts";
import { type CommandTools, type Context, runCommand, withServices } from "./command.ts";

export type CloneTools = CommandTools & Tools<"commands">;

/** A throwaway workspace. `id` is who it is for, if not its name. */
export interface Clone {
  name: string;
  commit: string;
  base: Base;
  id?: string;
  signal?: AbortSignal;
  isTrusted?: boolean;
}

/** Lends `work` a fresh workspace on a commit, and removes it whatever happens. */
export async function withFreshClone<T>(
  git: Git,
  { name, commit, base, asCloned }: Clone & { asCloned?: boolean },
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = git.workspace(name);
  // A shift that was killed may have left one, and its services running.
  const { servicesUp } = workspace.note;
  await workspace.remove();
  if (servicesUp) workspace.remember({ servicesUp });
  try {
    await workspace.moveTo(commit, base, { asCloned });
    return await work(workspace);
  } finally {
    await workspace.remove();
  }
}

/** The same, with services up and setup done. If either fails, that is the result. */
export function withPreparedClone<T>(
  tools: CloneTools,
  clone: Clone,
  work: (context: Context) => Promise<T>,
): Promise<T | CommandResult> {
  return withFreshClone(tools.git, { ...clone, asCloned: true }, async (workspace) => {
    const context = { id: clone.id ?? clone.name, workspace, signal: clone.signal, isTrusted: clone.isTrusted };
    const steps = async (): Promise<T | CommandResult> =>
      await failureOf(tools, context, "setup", tools.commands.setup) ?? await work(context);
    await workspace.equip(clone.commit);
    return await withServices(tools, context, steps, (servicesUp) => servicesUp);
  });
}

/** Runs a command, if there is one, and returns its result if it fails. */
export async function failureOf(
  tools: CommandTools,
  context: Context,
  name: string,
  command: string | undefined,
): Promise<CommandResult | undefined> {
  if (!command) return undefined;
  const result = await runCommand(tools, context, name, command);
  return result.ok ? undefined : result;
}
