import { probe } from "../../adapters/sandbox/probe.ts";
import { removeFolder } from "../../base/system/remove_folder.ts";
import { which } from "../../base/system/which.ts";
import type { Settings } from "../../config/options.ts";
import type { Project } from "./project.ts";
import { sandboxOf } from "./wiring.ts";

/** What a shift would find as it starts, so that a refusal names that too. It leaves nothing behind. */
export async function sandboxProblems({ settings, checkout }: Project): Promise<string[]> {
  if (settings.dryRun || settings.unconfined) return [];
  const state = Deno.makeTempDirSync({ prefix: "polako-" });
  try {
    const claude = claudeToProbe(settings);
    return (await probe(sandboxOf({ settings, checkout, state }), { checkout, state, claude })).problems;
  } finally {
    await removeFolder(state);
  }
}

/** A Claude Code that is missing is a problem of its own, and with `--build-cmd` none is needed. */
export function claudeToProbe({ claude, buildCmd }: Settings): string | undefined {
  return !buildCmd && which(claude) ? claude : undefined;
}
