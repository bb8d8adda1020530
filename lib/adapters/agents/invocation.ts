import { LONGEST_TIMER } from "../../base/text/duration.ts";
import type { Settings } from "../../config/options.ts";
import type { Task } from "../../core/runs/task.ts";

export interface Paths {
  workspace: string;
  plugin: string;
  settings: string;
}

const READING = ["Read", "Glob", "Grep"];
export const WORKING = [...READING, "Bash", "Edit", "Write", "NotebookEdit", "Agent", "Skill"];

/** Without the sandbox, files are held to the workspace by the permission mode, and Bash to these commands. */
// deno-fmt-ignore
export const COMMANDS = [
  "git", "npm", "npx", "node", "pnpm", "yarn", "bun", "deno", "go", "cargo", "make", "python", "python3", "pytest", "uv",
  "dotnet", "mvn", "gradle", "./gradlew", "./mvnw",
];

/** A command that hangs is ended after this long, unless the agent asks for more. */
const USUAL_COMMAND_LIMIT = 10 * 60_000;

/** Background work would outlive the verdict. The root CLAUDE.md comes back through `--add-dir`. */
export function agentEnv({ commandTimeout }: Settings, { effort }: Pick<Task, "effort">): Record<string, string> {
  return {
    // Claude Code's own limits, two minutes and ten at most, would keep the agent from running a long gate.
    BASH_DEFAULT_TIMEOUT_MS: String(Math.min(commandTimeout, USUAL_COMMAND_LIMIT)),
    BASH_MAX_TIMEOUT_MS: String(Math.min(commandTimeout, LONGEST_TIMER)),
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1",
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    DISABLE_AUTOUPDATER: "1",
    // The operator's variable would beat `--effort`. An empty one counts as unset.
    ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: "" }),
  };
}

/** Claude Code's command line. `--dry-run` prints the same one. */
export function claudeArgv(settings: Settings, task: Task, paths: Paths, resume?: string): string[] {
  const optional = (flag: string, value: string | undefined): string[] => value ? [`${flag}=${value}`] : [];
  const budget = Number.isFinite(task.budget) ? String(Math.max(0.0001, Number(task.budget.toFixed(4)))) : undefined;
  // deno-fmt-ignore
  return [
    settings.claude, "--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json",
    ...sourceFlags(paths), "--permission-prompts=none", ...toolFlags(settings, task),
    ...optional("--model", task.model),
    ...optional("--effort", task.effort),
    ...optional("--fallback-model", settings.fallbackModel === task.model ? undefined : settings.fallbackModel),
    ...optional("--max-budget-usd", budget),
    ...optional("--resume", resume),
    `--json-schema=${JSON.stringify(task.schema)}`,
  ];
}

/** No hooks, environment or MCP servers from the workspace. */
export function sourceFlags({ plugin, settings, workspace }: Paths): string[] {
  return [
    `--plugin-dir=${plugin}`,
    "--setting-sources=",
    `--settings=${settings}`,
    "--strict-mcp-config",
    `--add-dir=${workspace}`,
  ];
}

export function toolFlags(settings: Settings, task: Pick<Task, "readOnly">): string[] {
  if (task.readOnly) return ["--restricted", `--tools=${READING.join()}`];
  const standard = settings.unconfined ? ["Agent", "Skill", ...COMMANDS.map((name) => `Bash(${name}:*)`)] : WORKING;
  const allowed = [...(settings.tools.length > 0 ? settings.tools : standard), ...settings.addTools];
  const offered = new Set([...WORKING, ...allowed.map((rule) => rule.replace(/\(.*/s, ""))]);
  return [
    `--permission-mode=${settings.permissionMode}`,
    `--tools=${[...offered].join()}`,
    `--allowedTools=${allowed.join()}`,
  ];
}

/**
 * The one message on standard input. The brief is a block of its own, before the slash command, because Claude Code
 * expands file mentions and shell snippets only in the last block.
 */
export function userMessage(blocks: readonly string[]): string {
  const content = blocks.map((text) => ({ type: "text", text }));
  return `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
}
