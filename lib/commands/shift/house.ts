import { trackingRef } from "../../adapters/git/origin.ts";
import { isConventional } from "../../core/project/conventions.ts";
import type { Tools } from "../../engine/tools.ts";
import type { Project } from "./project.ts";
import { committerOf } from "./wiring.ts";

/** A convention changes slowly, so the history that the checkout has already will do. */
export async function houseOf(project: Project): Promise<Tools["house"]> {
  const { checkout, origin, repo } = project;
  const { stdout } = await checkout.tryGit(["log", "-30", "--format=%s", trackingRef(origin.defaultBranch), "--"]);
  const subjects = stdout.split("\n").filter(Boolean);
  return { isConventional: isConventional(repo.files.keys(), subjects), committer: committerOf(project) };
}
