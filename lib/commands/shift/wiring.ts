/** Where adapters are put together for a project. Nothing here reads GitHub or writes a file. */
import { join } from "node:path";
import { claudeLoginFiles } from "../../adapters/agents/claude_config.ts";
import { codexFiles } from "../../adapters/agents/codex_login.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { trackingRef } from "../../adapters/git/origin.ts";
import { packageReader } from "../../adapters/git/package_files.ts";
import { projectFiles } from "../../adapters/git/project_files.ts";
import { gitRepository } from "../../adapters/git/repository.ts";
import { hookEnvironments } from "../../adapters/git/seed.ts";
import { type Identity, identityOf } from "../../adapters/git/workspace_config.ts";
import { openSandbox, type SandboxOptions } from "../../adapters/sandbox/sandbox.ts";
import { homeFolder, stateFolder } from "../../base/system/folders.ts";
import type { Trash } from "../../base/system/trash.ts";
import { CONFIG_FILE } from "../../config/settings.ts";
import { type House, isConventional } from "../../core/project/conventions.ts";
import type { Secrets } from "../../core/trust/outgoing.ts";
import { secretsOf } from "../../core/trust/secrets.ts";
import type { Agent } from "../../engine/ports/agent.ts";
import type { Git } from "../../engine/ports/git.ts";
import type { Sandbox } from "../../engine/ports/sandbox.ts";
import { agentOf } from "./agents.ts";
import { baseOf, type Project } from "./project.ts";

/** What a sandbox needs besides, once it runs more than git. */
export type SandboxUse = Pick<SandboxOptions, "mark" | "reaped" | "warn" | "projectFiles">;

export type Sandboxed = Project<"settings" | "sources" | "checkout" | "state" | "together">;

export function sandboxOf({ settings, sources, checkout, state, together }: Sandboxed, use: SandboxUse = {}): Sandbox {
  const read = [...settings["sandbox.read"], ...hookEnvironments(checkout)];
  return openSandbox({
    ...use,
    settings: { ...settings, "sandbox.read": read },
    sources,
    checkout,
    state,
    others: together?.others,
    // `--build-cmd` may be a Codex, to which the settings open its login.
    logins: [...claudeLoginFiles(), ...settings.buildCmd ? [] : codexFiles()],
  });
}

/** A sandbox in which a project's commands reach its package registries. */
export function projectSandbox(project: Sandboxed & Project<"origin" | "invocation">, use: SandboxUse): Sandbox {
  const { checkout, origin, invocation } = project;
  const base = baseOf(project);
  // Agents' work lands on app's base unread, and on resume's if it is that one.
  const trusted = ["app", "resume"].includes(invocation.verb) ? origin.defaultBranch : base;
  const commits = (): [string, string] => [origin.lastFetched(base), origin.lastFetched(trusted)];
  return sandboxOf(project, { ...use, projectFiles: packageReader(checkout, commits) });
}

/** `prove` knows no GitHub, and has no more than this. */
type Local = Sandboxed & Project<"origin"> & { repo: Pick<Project["repo"], "files" | "viewer"> };

export function committerOf({ checkout, repo }: Pick<Local, "checkout" | "repo">): Identity {
  return identityOf(checkout.config, Deno.env.toObject(), repo.viewer);
}

/** A convention changes slowly, so the history that the checkout has already will do. */
export async function houseOf(project: Project<"checkout" | "origin" | "repo">): Promise<House> {
  const { checkout, origin, repo } = project;
  const { stdout } = await checkout.tryGit(["log", "-30", "--format=%s", trackingRef(origin.defaultBranch), "--"]);
  const subjects = stdout.split("\n").filter(Boolean);
  return { isConventional: isConventional(repo.files.keys(), subjects), committer: committerOf(project) };
}

export function gitOf(project: Local, sandbox = sandboxOf(project), seeded: string[] = [], trash?: Trash): Git {
  const { checkout, origin, state, repo } = project;
  const hasSubmodules = repo.files.has(".gitmodules");
  const identity = committerOf(project);
  return gitRepository({ checkout, origin, state, sandbox, seeded, hasSubmodules, identity, trash });
}

/** What must never be posted or pushed. `more` gives the secrets that the environment does not hold, each time that they are needed. */
export function secretsFor({ state, checkout }: Project<"state" | "checkout">, more = (): string[] => []): Secrets {
  const paths = [join(state, "workspaces"), stateFolder(), checkout.root, homeFolder()];
  return {
    paths,
    get values(): string[] {
      return secretsOf(Deno.env.toObject(), more());
    },
  };
}

/** An agent that is only asked how it would run. */
export function idleAgent(project: Sandboxed): Agent {
  return agentOf({ ...project, sandbox: sandboxOf(project), transcript: () => () => {} });
}

/** A commit's config, and what its commands are inferred from. */
export async function filesAt(checkout: Checkout, commit: string): Promise<Map<string, string | undefined>> {
  const files = new Map(await projectFiles(checkout, commit));
  if (files.has(CONFIG_FILE)) files.set(CONFIG_FILE, await checkout.file(commit, CONFIG_FILE));
  return files;
}
