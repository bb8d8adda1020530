/** Claude Code asks before it writes `.husky/`, `.vscode/`, `.npmrc` and their like, whatever its rules allow. */
import { isAbsolute, relative, resolve } from "node:path";
import type { Settings } from "../../config/options.ts";
import type { Approver } from "./input.ts";

const WRITING = ["Write", "Edit", "NotebookEdit"];
/** What git and Claude Code themselves obey. No change to a project needs an agent to write these. */
const MACHINERY = /(?<![\w.-])\.(?:git(?![\w.-])|claude\/settings|claude\.json|mcp\.json)/i;

/**
 * Approves a write inside the workspace, which is reviewed with the rest of the change. It approves a command only where
 * any command is allowed and the sandbox holds it. A deny rule never gets this far.
 */
export function approverFor(
  { permissionMode, unconfined, tools, addTools }: Pick<
    Settings,
    "permissionMode" | "unconfined" | "tools" | "addTools"
  >,
  workspace: string,
): Approver {
  const hasShell = !unconfined && (tools.length === 0 || [...tools, ...addTools].includes("Bash"));
  return (tool, { command, file_path, notebook_path }) => {
    if (permissionMode !== "acceptEdits") return false;
    if (tool === "Bash") return hasShell && typeof command === "string" && !MACHINERY.test(command);
    const path = file_path ?? notebook_path;
    if (!WRITING.includes(tool) || typeof path !== "string") return false;
    const inside = relative(workspace, resolve(workspace, path));
    return !inside.startsWith("..") && !isAbsolute(inside) && !MACHINERY.test(inside);
  };
}
