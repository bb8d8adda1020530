import { type Change, describeChange } from "../../core/proof/change/change.ts";
import { HELPER_SCRIPT, scriptsOf, TASK_FILES } from "../../core/proof/change/gate_scripts.ts";
import type { Objects } from "../ports/objects.ts";

export async function readChange(objects: Objects, base: string, head: string, gate?: string): Promise<Change> {
  const files = await objects.changes(base, head);
  const taskFiles = await objects.texts(base, files.some(({ path }) => HELPER_SCRIPT.test(path)) ? TASK_FILES : []);
  return describeChange(files, scriptsOf(gate, taskFiles));
}
