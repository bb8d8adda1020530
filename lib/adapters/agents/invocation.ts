import { LONGEST_TIMER } from "../../base/text/duration.ts";
import type { Settings } from "../../config/options.ts";
import type { Task } from "../../core/runs/task.ts";
import type { ProjectSetup } from "./project_setup.ts";

export interface Paths {
  workspace: string;
  plugin: string;
  settings: string;
  project?: ProjectSetup;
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
    ...sourceFlags(paths, task), ...toolFlags(settings, task, paths.project?.mcp?.names),
    // What Claude Code would ask a person, it asks polako, which answers at once.
    task.readOnly ? "--permission-prompts=none" : "--permission-prompt-tool=stdio",
    ...optional("--model", task.model),
    ...optional("--effort", task.effort),
    ...optional("--fallback-model", settings.fallbackModel === task.model ? undefined : settings.fallbackModel),
    ...optional("--max-budget-usd", budget),
    ...optional("--resume", resume),
    `--json-schema=${JSON.stringify(task.schema)}`,
  ];
}

/** Nothing from the workspace but its CLAUDE.md. Of the project's own setup, a run that only reads gets the deny rules. */
export function sourceFlags(
  { plugin, settings, workspace, project }: Paths,
  { readOnly }: Partial<Task> = {},
): string[] {
  return [
    `--plugin-dir=${plugin}`,
    ...project?.plugin && !readOnly ? [`--plugin-dir=${project.plugin}`] : [],
    ...project?.mcp && !readOnly ? [`--mcp-config=${project.mcp.file}`] : [],
    ...project?.deny.map((rule) => `--disallowedTools=${rule}`) ?? [],
    "--setting-sources=",
    `--settings=${settings}`,
    "--strict-mcp-config",
    `--add-dir=${workspace}`,
  ];
}

export function toolFlags(settings: Settings, task: Pick<Task, "readOnly">, servers: readonly string[] = []): string[] {
  if (task.readOnly) return ["--restricted", `--tools=${READING.join()}`];
  const standard = settings.unconfined ? ["Agent", "Skill", ...COMMANDS.map((name) => `Bash(${name}:*)`)] : WORKING;
  const allowed = [...(settings.tools.length > 0 ? settings.tools : standard), ...settings.addTools];
  const offered = new Set([...WORKING, ...allowed.map((rule) => rule.replace(/\(.*/s, ""))]);
  return [
    `--permission-mode=${settings.permissionMode}`,
    `--tools=${[...offered].join()}`,
    `--allowedTools=${[...allowed, ...servers.map((name) => `mcp__${name.replace(/[^\w-]/g, "_")}`)].join()}`,
  ];
}
