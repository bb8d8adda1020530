/** What the scripts in this folder share. */
import { resolve } from "node:path";
import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import { fatal, messageOf, usage } from "../lib/base/stop.ts";

export const ROOT = resolve(import.meta.dirname!, "..");
export const DIST = resolve(ROOT, "dist");

/** Runs this very Deno in the project, and returns its standard output. */
export async function deno(...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output();
  if (!success) throw fatal(`deno ${args[0]} failed.\n${new TextDecoder().decode(stderr).trim()}`);
  return new TextDecoder().decode(stdout);
}

export function flags<const T extends ParseArgsOptionsConfig>(synopsis: string, options: T) {
  try {
    return parseArgs({ args: Deno.args, options }).values;
  } catch (error) {
    throw usage(`${messageOf(error)}\nUsage: ${synopsis}`);
  }
}

export function temporaryFolder(): { path: string } & Disposable {
  const path = Deno.makeTempDirSync({ prefix: "polako-build-" });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}
