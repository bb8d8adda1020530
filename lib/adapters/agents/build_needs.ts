/** What `--build-cmd` declares to the sandbox: the keys that `sandbox.env` names for it, and where they are used. */
import type { Settings } from "../../config/options.ts";
import { hostsOfKey, isModelKey, keysOfCommand } from "../../core/network/credentials.ts";
import { type Env, filtered, named } from "../../core/trust/variables.ts";
import type { Needs } from "../../engine/ports/sandbox.ts";

const CLAUDES = /^(ANTHROPIC|CLAUDE)_/;
const OWN_ENDPOINT = /^(\w+?)_(?:BASE_URL|API_BASE|ENDPOINT)$/;

/** Claude's login is not among them. `usesClaude` says whether the command is to reach that through the gateway. */
export function buildNeeds(
  { buildCmd = "", "sandbox.env": entries }: Pick<Settings, "buildCmd" | "sandbox.env">,
  operator: Env,
): Needs & { usesClaude: boolean } {
  const passed = named(operator, entries);
  const keys = filtered(passed, (name) => isModelKey(name) || keysOfCommand(buildCmd).includes(name));
  const env = filtered(keys, (name) => !CLAUDES.test(name));
  const endpoints = filtered(passed, (name) => {
    const [, provider] = OWN_ENDPOINT.exec(name) ?? [];
    return Object.keys(env).some((key) => key.startsWith(`${provider}_`));
  });
  const namesClaudesKey = entries.some((entry) =>
    CLAUDES.test(entry) && (entry.endsWith("*") || isModelKey(entry.split("=")[0]!))
  );
  return {
    env,
    hosts: [...Object.keys(env).flatMap(hostsOfKey), ...Object.values(endpoints)],
    usesClaude: namesClaudesKey || /(^|[\s;&|(/])claude(\s|$)/.test(buildCmd),
  };
}
