import type { Settings } from "../cli/options.ts";
import { probe } from "../confine/probe.ts";
import { openSandbox } from "../confine/sandbox.ts";
import { removeFolder } from "../system/remove_folder.ts";
import { which } from "../system/which.ts";
import type { Project } from "./project.ts";

/** What a shift would find as it starts, so that a refusal names that too. It leaves nothing behind. */
export async function sandboxProblems({ settings, checkout }: Project): Promise<string[]> {
  if (settings.dryRun || settings.unconfined) return [];
  const state = Deno.makeTempDirSync({ prefix: "polako-" });
  try {
    const claude = claudeToProbe(settings);
    return (await probe(openSandbox({ settings, checkout, state }), { checkout, state, claude })).problems;
  } finally {
    await removeFolder(state);
  }
}

/** A Claude Code that is missing is a problem of its own, and with `--build-cmd` none is needed. */
export function claudeToProbe({ claude, buildCmd }: Settings): string | undefined {
  return !buildCmd && which(claude) ? claude : undefined;
}
