/** The operator's own configuration of Claude Code. */
import { join } from "node:path";
import { fatal, messageOf } from "../stop.ts";
import { homeFolder } from "../system/folders.ts";
import { ifPresent } from "../system/look.ts";

export type Json = Record<string, unknown>;

export function claudeConfigFolder(): string {
  return Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeFolder(), ".claude");
}

/** The model and effort that a run has when polako passes none, as far as the operator has set them. */
export function inheritedChoices(): { model?: string; effort?: string } {
  const { model, effortLevel } = readJson(join(claudeConfigFolder(), "settings.json")) as Record<string, string>;
  return {
    model: Deno.env.get("ANTHROPIC_MODEL") || model,
    effort: Deno.env.get("CLAUDE_CODE_EFFORT_LEVEL") || effortLevel,
  };
}

export function readJson(path: string): Json {
  try {
    return JSON.parse(ifPresent(() => Deno.readTextFileSync(path))?.trim() || "{}") ?? {};
  } catch (error) {
    throw fatal(
      `Cannot read ${path}: ${messageOf(error)}\nFix that file: your Claude Code login depends on it.`,
      error,
    );
  }
}
