import { basename, dirname } from "node:path";
import { fatal } from "../../base/stop.ts";
import { homeFolder, stateFolder } from "../../base/system/folders.ts";
import { statOf } from "../../base/system/look.ts";
import type { Settings } from "../../config/options.ts";
import type { Env } from "../../core/trust/variables.ts";
import type { Sources } from "../../core/wording/network.ts";
import type { Rule } from "./description.ts";
import { grantedRules } from "./grants.ts";
import { realOf, trace } from "./paths.ts";
import { gitHubCredentials, listeningSockets, masks, otherCredentials, privateFolders } from "./private_paths.ts";
import { systemRules, systemSettingsRules } from "./system_paths.ts";
import { toolchainHomes, toolchains, withItsRoot } from "./toolchains.ts";

/** The repository that a sandbox is for. */
export interface Repository {
  settings: Settings;
  sources?: Sources;
  /** `gitDir` is the common one. */
  checkout: { root: string; gitDir: string };
  /** This repository's state folder. */
  state: string;
  /** The files in which the operator's agents keep their logins. Each agent declares what it needs of its own. */
  logins?: readonly string[];
  /** The checkouts of the shift's other repositories, which are closed as this one is. */
  others?: readonly string[];
}

/** What is the same for every command of a shift. */
export interface Survey {
  /** Credentials and sockets come and go, so they are looked at on each call. */
  rules(): Rule[];
  /** What a build or an agent reads of the system, and git does not. */
  systemSettings: Rule[];
  /** What the settings open of coding agents' own folders. */
  agentGrants: Rule[];
  /** Shows a program, with the installation that it is part of. */
  program(path: string): Rule[];
  toolchainHomes: Env;
}

export function survey({ settings, checkout, state, logins = [], others = [] }: Repository, env: Env): Survey {
  const home = homeFolder();
  if (realOf(home) === "/") throw fatal("HOME is /, which the sandbox cannot hide.\nSet HOME to a folder of your own.");
  const scratch = privateFolders(env, home);
  const mainWorkTree = basename(checkout.gitDir) === ".git" ? [dirname(checkout.gitDir)] : [];
  const sealed = [checkout.root, checkout.gitDir, ...mainWorkTree, ...others, stateFolder(), state].filter(statOf).map(
    realOf,
  );
  const github = gitHubCredentials(env, home);
  const credentials = [...github, ...otherCredentials(env, home), ...logins.map(realOf)];
  const hidden = [...scratch, ...sealed, ...logins.map((path) => realOf(dirname(path)))];
  const bounds = { home, hidden, closed: [...sealed, ...credentials] };
  const standing: Rule[] = [
    ...toolchains(env, bounds),
    ...systemRules(),
    ...[home, checkout.root, "/tmp", "/var/run"].flatMap((path) => trace(path).links),
    ...scratch.map((path) => ({ access: "scratch", path } as const)),
    ...sealed.map((path) => ({ access: "hidden", path } as const)),
  ];
  const granted = grantedRules(settings, env, { checkout, home, sealed, github, credentials });
  return {
    rules: () => [
      ...standing,
      ...masks([...credentials, ...listeningSockets()]),
      ...granted.general.filter(({ path }) => statOf(path)),
    ],
    agentGrants: granted.agents,
    systemSettings: systemSettingsRules(),
    program: (path) => withItsRoot(path, bounds),
    toolchainHomes: toolchainHomes(env, home),
  };
}
