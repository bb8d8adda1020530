// Several repositories behind one API.
import { type Layout, TOOL_PATH } from "../environment.ts";
import type { Scenario } from "../scenario.ts";
import { Bare } from "./bare.ts";
import { seed } from "./seed.ts";
import { type Hub, type Issue, issueAt, issuesOf, REPO, repoId } from "./state.ts";

/** acme/app, then the `others`. One that names no `ci` or `maintainer` has acme/app's. */
export function seedWorld({ root, remote }: Layout, scenario: Scenario): Hub[] {
  const { world } = seed(new Bare(remote, TOOL_PATH), scenario, REPO, []);
  for (const [slug, other] of Object.entries(scenario.others ?? {})) {
    const own = { ...scenario, repo: {}, issues: [], pulls: [], ...other };
    seed(new Bare(`${root}/remote-${world.length}.git`, TOOL_PATH), own, slug, world);
  }
  for (const issue of world.flatMap(issuesOf)) issue.blockedBy = issue.blockedBy.map((by) => living(world, by));
  return world;
}

/** A blocker in a repository on the stage is that very issue, seen from outside. */
function living(world: Hub[], blocker: Issue): Issue {
  const { foreign, number } = blocker, hub = hubNamed(world, foreign);
  return hub ? Object.assign(Object.create(issueAt(hub, number)), { foreign }) : blocker;
}

export function hubNamed(world: Hub[], slug?: string): Hub | undefined {
  return world.find((hub) => hub.slug.toLowerCase() === slug?.toLowerCase());
}

/** The repository that a request names in its path, or by a node's id in its body. */
export function hubFor(world: Hub[], path: string, body = ""): Hub {
  const slug = path.match(/^(?:\/api\/v3)?(?:\/repos)?\/([^/]+\/[^/]+?)(?:\.git)?(?:\/|$)/)?.[1];
  const ids = body.match(/\b[A-Z]+_\d+\b/g) ?? [];
  const owns = (hub: Hub) => ids.some((id) => id === repoId(hub) || hub.nodes.has(id));
  return hubNamed(world, slug) ?? world.find(owns) ?? world[0]!;
}
