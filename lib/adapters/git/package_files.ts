import { type ProjectFiles, REGISTRY_FILES, REGISTRY_LINES } from "../../core/network/registries.ts";
import type { Checkout } from "./checkout.ts";

/**
 * What two commits say of their packages. The base may show an ecosystem, but only `trusted` may name a registry:
 * an agent's work can reach a base without a person having read it.
 */
export function packageReader(
  checkout: Checkout,
  commitsNow: () => [base: string, trusted: string],
): () => Promise<ProjectFiles> {
  let latest: { commits: string; files: ProjectFiles } | undefined;
  // Every command asks, and the search takes as long as the repository is large.
  return async () => {
    const commits = commitsNow();
    if (latest?.commits !== `${commits}`) {
      latest = { commits: `${commits}`, files: await packageFiles(checkout, ...commits) };
    }
    return latest.files;
  };
}

async function packageFiles(checkout: Checkout, base: string, trusted: string): Promise<ProjectFiles> {
  const globs = REGISTRY_FILES.map((glob) => `:(glob)**/${glob}`);
  const [listing, found] = await Promise.all([
    checkout.tryGit(["ls-tree", "-r", "-z", "--name-only", base]),
    checkout.tryGit([
      "grep",
      "-z",
      "-I",
      "-E",
      "--no-line-number",
      "--no-column",
      "--no-color",
      REGISTRY_LINES,
      trusted,
      "--",
      ...globs,
    ]),
  ]);
  const texts = new Map<string, string>();
  for (const [name = "", line] of found.stdout.split("\n").map((entry) => entry.split("\0"))) {
    const path = name.slice(`${trusted}:`.length);
    if (line) texts.set(path, `${texts.get(path) ?? ""}${line}\n`);
  }
  return { paths: listing.stdout.split("\0"), texts };
}
