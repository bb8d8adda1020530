import { trackingRef } from "../../adapters/git/origin.ts";
import { type House, isConventional } from "../../core/project/conventions.ts";
import type { Project } from "./project.ts";
import { committerOf } from "./wiring.ts";

/** A convention changes slowly, so the history that the checkout has already will do. */
export async function houseOf(project: Project): Promise<House> {
  const { checkout, origin, repo } = project;
  const { stdout } = await checkout.tryGit(["log", "-30", "--format=%s", trackingRef(origin.defaultBranch), "--"]);
  const subjects = stdout.split("\n").filter(Boolean);
  return { isConventional: isConventional(repo.files.keys(), subjects), committer: committerOf(project) };
}
