import { join } from "node:path";
import type { Skill } from "../../adapters/agents/own_skill.ts";
import { type Checkout, type Folder, openCheckout, readFolder } from "../../adapters/git/checkout.ts";
import { git } from "../../adapters/git/git.ts";
import { Origin } from "../../adapters/git/origin.ts";
import { projectFiles } from "../../adapters/git/project_files.ts";
import { Client } from "../../adapters/github/client.ts";
import { credentialFor } from "../../adapters/github/credentials.ts";
import { Observer } from "../../adapters/github/observer.ts";
import { readSnapshot } from "../../adapters/github/read_snapshot.ts";
import { fatal } from "../../base/stop.ts";
import { stateFolder } from "../../base/system/folders.ts";
import { ifPresent } from "../../base/system/look.ts";
import { warn } from "../../base/terminal.ts";
import { sameName } from "../../base/text/words.ts";
import type { Invocation } from "../../config/args.ts";
import type { Settings } from "../../config/options.ts";
import { CONFIG_FILE, loadSettings, type Resolved } from "../../config/settings.ts";
import { type Address, addressOfUrl, parseAddress, slug } from "../../core/address.ts";
import type { Policy } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { isInWorkspace } from "../../core/place.ts";
import { type Files, mayHoldProject } from "../../core/project/infer.ts";
import type { Meter } from "../../core/runs/meter.ts";
import type { Neighbours } from "../../engine/loop/neighbours.ts";
import type { SlotClaim } from "../../engine/loop/shared_slot.ts";
import { narrowing } from "./narrowing.ts";

/** A checkout, its repository on GitHub, and the settings that hold there. Opening one writes nothing. */
interface All extends Resolved {
  settings: Settings & Pick<Policy, "named" | "waived">;
  invocation: Invocation;
  checkout: Checkout;
  origin: Origin;
  client: Client;
  observer: Observer;
  repo: Snapshot["repo"];
  /** As it was on opening, with no details read yet. */
  snapshot: Snapshot;
  /** Where this repository's workspaces lie. It may not exist yet. */
  state: string;
  /** What `--skill` names, once preflight has found it. */
  skill?: Skill;
  /** Set in a shift that has other repositories too. */
  together?: Together;
  /** What `withFolders` read last. The copies of a project share it. */
  lastRead: { commit?: string; files?: Files };
}

/** A function names the members that it uses. */
export type Project<Name extends keyof All = keyof All> = Pick<All, Name>;
/** The repository, with the ways to reach it. */
export type Access<More extends keyof All = never> = Project<"repo" | "client" | "checkout" | "origin" | More>;

export interface Together {
  /** The shift's. */
  id: string;
  meter: Meter;
  /** The others' checkouts. */
  others: string[];
  neighbours: Neighbours;
  slot: SlotClaim;
}

export async function openProject(invocation: Invocation): Promise<Project> {
  const { settings: early } = await loadSettings(invocation);
  const named = early.repo ? parseAddress(early.repo) : undefined;
  const folder = await readFolder(early.dir);
  if (isInWorkspace(folder.path)) {
    throw fatal(
      `${folder.path} is in one of polako's workspaces, and is not your checkout.\n` +
        "Run polako in your own clone of the repository, or name that with --dir.",
    );
  }
  const github = await originOnGitHub(folder, named);
  const address = github ?? named;
  const client = new Client(address?.host, { onWait: warn });
  const scopeUnder = narrowing(invocation);
  // GitHub is the slow one, so it is asked first.
  const [snapshot, checkout] = await Promise.all([
    readSnapshot(client, { address, dir: folder.path, scopeUnder }),
    openCheckout(folder),
  ]);
  const { repo } = snapshot;
  if (!repo.defaultBranch) {
    throw fatal(
      `${slug(repo)} is empty, so there is nothing to start from.\n` +
        'Make its first commit: git commit --allow-empty -m "First commit" && git push -u origin HEAD',
    );
  }
  return {
    ...await loadSettings(invocation, repo.files.get(CONFIG_FILE)),
    invocation,
    checkout,
    // A repository that was renamed goes by its new name.
    origin: new Origin(
      checkout,
      repo.defaultBranch.name,
      client.options,
      github && { ...github, owner: repo.owner, name: repo.name, credential: () => credentialFor(github.host) },
    ),
    client,
    observer: new Observer(client, repo, { scopeUnder, scope: snapshot.scope }),
    repo,
    snapshot,
    state: join(stateFolder(), ...[repo.host, repo.owner, repo.name].map((part) => part.toLowerCase())),
    lastRead: {},
  };
}

/** Origin's address, if it is on GitHub. It has to agree with the one that `--repo` has named. */
async function originOnGitHub(folder: Folder, named: Address | undefined): Promise<Required<Address> | undefined> {
  const url = folder.config.get("remote.origin.url");
  if (!url) {
    const checkout = await openCheckout(folder);
    throw fatal(
      `${checkout.root} has no remote named origin.\nAdd one: git remote add origin https://github.com/OWNER/NAME.git`,
    );
  }
  // A shorthand such as gh:acme/app names GitHub only once git has expanded it.
  const github = await githubAddress(url) ??
    await githubAddress(await git(folder.path, ["ls-remote", "--get-url", "origin"]));
  if (named && github && !sameName(slug(named), slug(github))) {
    throw fatal(
      `--repo names ${slug(named)}, but this checkout's origin is ${slug(github)}.\n` +
        "Drop --repo, or pass --dir with a checkout of it.",
    );
  }
  return github;
}

/** A gate that has to be inferred takes in the projects in folders, which a snapshot does not show. */
export async function withFolders(project: Project): Promise<Project> {
  const { settings, repo, snapshot, checkout, lastRead } = project;
  if (settings.verify !== undefined || !repo.folders?.some(mayHoldProject)) return project;
  const tip = repo.defaultBranch!.commit;
  // A dry run may not even fetch.
  if (!settings.dryRun && lastRead.commit !== tip) await obtain(project, tip);
  const commit = settings.dryRun ? await checkout.commit(tip) ?? await checkout.commit("HEAD") : tip;
  if (!commit) return project;
  if (lastRead.commit !== commit) Object.assign(lastRead, { commit, files: await projectFiles(checkout, commit) });
  const deeper = { ...repo, files: new Map([...lastRead.files!, ...repo.files]) };
  return { ...project, repo: deeper, snapshot: { ...snapshot, repo: deeper } };
}

/** Fetched by its id, a commit moves no ref in the checkout. */
export async function obtain({ checkout, origin }: Project<"checkout" | "origin">, commit: string): Promise<void> {
  if (!await checkout.commit(commit)) await origin.fetchFrom("origin", [commit]);
}

/** The branch that work starts from and goes to. */
export function baseOf({ settings, origin }: Project<"settings" | "origin">): string {
  return settings.base || origin.defaultBranch;
}

/** Only origin's copy of the config counts, which surprises someone who has just edited their own. */
export function configDrift({ checkout, repo, origin }: Project<"checkout" | "repo" | "origin">): string | undefined {
  const tidy = (text: string | undefined): string | undefined => text?.replace(/^\ufeff|\r/g, "").trim();
  const local = ifPresent(() => Deno.readTextFileSync(join(checkout.root, CONFIG_FILE)));
  if (local === undefined || tidy(local) === tidy(repo.files.get(CONFIG_FILE))) return undefined;
  return `Your local ${CONFIG_FILE} differs from the one on origin/${origin.defaultBranch}, ` +
    "and only origin's counts.\nPush it to use it.";
}

/** Any other host is GitHub's if gh is logged in to it. An SSH alias or a mirror is not. */
async function githubAddress(url: string): Promise<Required<Address> | undefined> {
  const address = addressOfUrl(url);
  if (!address) return undefined;
  const { host } = address;
  if (host === "github.com" || sameName(host, Deno.env.get("GH_HOST") ?? "")) return address;
  const isAlias = !host.includes(".") || host.startsWith("github.com");
  return !isAlias && await credentialFor(host) ? address : undefined;
}
