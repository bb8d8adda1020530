import { entriesOf } from "../../base/system/look.ts";
import { isInstallersLitter } from "../../core/project/overlap.ts";
import type { Sandbox } from "../ports/sandbox.ts";
import type { Workspace } from "../ports/workspace.ts";

/** Covers each place where a gate can find what setup left. Undefined if setup has altered a tracked file or left temp files. */
export async function fingerprintOf(
  workspace: Pick<Workspace, "place" | "fingerprint">,
  sandbox: Pick<Sandbox, "tempOf" | "cacheWrites">,
): Promise<string | undefined> {
  const { place } = workspace;
  if (!isInstallersLitter(entriesOf(sandbox.tempOf(place).outside).map(({ name }) => name))) return undefined;
  const parts = await Promise.all([workspace.fingerprint(), sandbox.cacheWrites(place)]);
  return parts.includes(undefined) ? undefined : parts.join("");
}
