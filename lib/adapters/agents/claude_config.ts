/** The operator's own configuration of Claude Code. */
import { join } from "node:path";
import { CLAUDE_DEFAULTS, EFFORTS } from "../../config/options.ts";
import { fatal, messageOf } from "../../base/stop.ts";
import { homeFolder } from "../../base/system/folders.ts";
import { ifPresent } from "../../base/system/look.ts";
import type { Env } from "../../core/trust/variables.ts";

export type Json = Record<string, unknown>;

/** What the operator's settings say of model, effort and attribution. */
interface Saved {
  attribution?: { commit?: string };
  includeCoAuthoredBy?: boolean;
  model?: string;
  effortLevel?: string;
  modelSettings?: Record<string, { effortLevel?: string } | null>;
  env?: Env;
}

interface Inherited {
  model?: string;
  effort?: string;
}

export function claudeConfigFolder(): string {
  return Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeFolder(), ".claude");
}

export function operatorSettings(): Json {
  return readJson(join(claudeConfigFolder(), "settings.json"));
}

/** Its account, and a key that `/login` has saved. */
export function operatorAccount(): Json {
  return readJson(accountFile());
}

/** The files in which it keeps a login. */
export function claudeLoginFiles(): string[] {
  return [accountFile(), subscriptionFile(), join(claudeConfigFolder(), "settings.json")];
}

export function subscriptionFile(): string {
  return join(claudeConfigFolder(), ".credentials.json");
}

function accountFile(): string {
  return join(Deno.env.get("CLAUDE_CONFIG_DIR") || homeFolder(), ".claude.json");
}

/** The model and effort that a run has when polako passes none. */
export function inheritedChoices(): Inherited {
  return choicesIn(operatorSettings(), Deno.env.toObject());
}

export function choicesIn(settings: Saved, shell: Env): Inherited {
  const env = { ...shell, ...settings.env };
  return {
    model: env.ANTHROPIC_MODEL || settings.model,
    effort: env.CLAUDE_CODE_EFFORT_LEVEL || lowestEffort(settings),
  };
}

/** The lines that end a commit message, or none. Claude Code asks for them only as part of its own git instructions. */
export function commitAttribution({ attribution, includeCoAuthoredBy }: Saved): string {
  return attribution?.commit ?? (includeCoAuthoredBy === false ? "" : "Co-Authored-By: Claude <noreply@anthropic.com>");
}

/** `/effort` saves a level under a model's full name. Only Claude Code knows which of them an alias stands for. */
function lowestEffort({ effortLevel = CLAUDE_DEFAULTS.effort, modelSettings }: Saved): string | undefined {
  const levels = [effortLevel, ...Object.values(modelSettings ?? {}).map((saved) => saved?.effortLevel)];
  return EFFORTS.find((level) => levels.includes(level));
}

function readJson(path: string): Json {
  try {
    return JSON.parse(ifPresent(() => Deno.readTextFileSync(path))?.trim() || "{}") ?? {};
  } catch (error) {
    throw fatal(
      `Cannot read ${path}: ${messageOf(error)}\nFix that file: your Claude Code login depends on it.`,
      error,
    );
  }
}
