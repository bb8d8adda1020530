import { furnish } from "../../adapters/git/furnish.ts";
import { fetchLargeFiles } from "../../adapters/git/lfs.ts";
import { SUBMODULES } from "../../adapters/git/scripts.ts";
import { fetchSubmodules } from "../../adapters/git/submodules.ts";
import { type Base, Workspace, type Yard } from "../../adapters/git/workspace.ts";
import type { Shift } from "../../commands/shift/shift.ts";

export type Supplier = Pick<Shift, "origin" | "repo" | "seeded">;

/** Puts a workspace on a commit that the checkout has, with its large files. */
export async function moveTo({ origin }: Supplier, workspace: Workspace, commit: string, base: Base): Promise<void> {
  // What the workspace made itself, origin does not have.
  const isElsewhere = commit !== base.commit && commit !== workspace.note.collected;
  for (const wanted of isElsewhere ? [base.commit, commit] : [base.commit]) {
    await origin.fetchFiles(wanted);
    await fetchLargeFiles(origin, wanted);
  }
  await workspace.moveTo(commit, base);
}

/** Lends `work` a fresh workspace on a commit, and removes it whatever happens. */
export async function withFreshWorkspace<T>(
  supplier: Supplier & Yard,
  { name, commit, base }: { name: string; commit: string; base: Base },
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = new Workspace(supplier, name);
  // A shift that was killed may have left one.
  await workspace.remove();
  try {
    await moveTo(supplier, workspace, commit, base);
    return await work(workspace);
  } finally {
    await workspace.remove();
  }
}

/** Adds what a build needs and a clone lacks: submodules, seeded files and commit hooks. */
export async function equip({ origin, repo, seeded }: Supplier, workspace: Workspace, commit: string): Promise<void> {
  if (repo.files.has(".gitmodules")) await workspace.script(SUBMODULES, (await fetchSubmodules(origin, commit)).flat());
  await furnish(workspace, seeded);
}
