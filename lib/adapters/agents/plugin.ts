import { dirname, join } from "node:path";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { ifPresent } from "../../base/system/look.ts";
import { VERSION } from "../../config/version.ts";
import type { Task } from "../../core/runs/task.ts";
import type { Needs } from "../../engine/ports/sandbox.ts";
import { SKILLS } from "./skills.ts";

/** A skill's last section, where it has this one, is for a person who types it. A run would only pay for it. */
const UNSUPERVISED = /\n## On your own\n.*/s;

export function pluginFolder(state: string): string {
  return join(state, `plugin-${VERSION}`);
}

/** Lays the embedded skills out for `--plugin-dir`, rewriting only what differs: another run may be reading them. */
export function writePlugin(state: string): string {
  const files = [
    [".claude-plugin/plugin.json", JSON.stringify({ name: "polako", version: VERSION })],
    ...Object.entries(SKILLS).map(([name, text]) => [`skills/${name}/SKILL.md`, text.replace(UNSUPERVISED, "")]),
  ] as [string, string][];
  for (const [name, text] of files) {
    const path = join(pluginFolder(state), name);
    if (ifPresent(() => Deno.readTextFileSync(path)) === text) continue;
    makePrivateFolder(dirname(path));
    Deno.writeTextFileSync(path, text);
  }
  return pluginFolder(state);
}

export function withPlugin(needs: Needs, state: string): Needs {
  return { ...needs, read: [...needs.read ?? [], writePlugin(state)] };
}

/** A task's skill as plain instructions, for an agent that loads no plugin. */
export function skillText(state: string, { skill, argument }: Pick<Task, "skill" | "argument">): string {
  const text = Deno.readTextFileSync(join(writePlugin(state), "skills", skill.replace("polako:", ""), "SKILL.md"));
  return text.replace(/^---[^]*?---\r?\n/, "").replaceAll("$ARGUMENTS", () => argument);
}
