import type { Change } from "../../core/proof/change/change.ts";
import type { Texts } from "../../core/proof/checks/pointer.ts";
import type { Objects } from "../ports/objects.ts";

/** The files that a model points at. Those that the change touches have been read already. */
export async function textsOf(objects: Objects, head: string, change: Change, paths: string[]): Promise<Texts> {
  const changed = new Map(change.map(({ path, before, after }) => [path, (after ?? before)!.text ?? ""]));
  return new Map([...changed, ...await objects.texts(head, paths.filter((path) => !changed.has(path)))]);
}
