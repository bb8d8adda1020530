import type { Command, Exit, Sink } from "../../base/system/process.ts";
import type { Endpoint } from "../../core/network/endpoint.ts";
import type { ApiShape, Usage } from "../../core/network/metering.ts";
import type { Place } from "../../core/place.ts";
import type { Resource } from "../../core/runs/resources.ts";
import type { Env } from "../../core/trust/variables.ts";

export interface Sandbox {
  confined: boolean;
  /** For the shift's commands that run outside it: with these variables, they too end with the shift. */
  mark: Env;
  /** A step of polako's own, such as git: it gets the workspace, which has to exist, and no network. */
  enclose(place: Place, argv: string[], options?: StepOptions): Enclosed;
  /** Runs an agent or a command of the project, with the hosts that are open to it and under the machine's limits. */
  run(launch: Launch, stdout: Sink, stderr: Sink): Promise<Ended>;
  /** The same for a person, at this terminal. Returns the exit code. */
  attach(launch: Pick<Launch, "place" | "argv" | "env" | "needs">): Promise<number>;
  /** Makes a workspace safe for a person's own git, once the commands in it have ended. */
  release(place: Place): Promise<void>;
  /** The hosts that an owner's commands have been refused since this was last asked. */
  takeRefused(owner: string): Endpoint[];
  /** The temp folder that lasts from one command to the next. Follow no link in it. */
  tempOf(place: Place): Temp;
  /** Sums up what a workspace's commands have put into its cache, besides the installers' downloads. Undefined if unknown. */
  cacheWrites(place: Place): Promise<string | undefined>;
  /** For the output of a failed command: the setting that opens what it missed. */
  hint(output: string): string | undefined;
}

/**
 * The file in a workspace where `release` lists the folders that it has put into bare repositories, each path ended by NUL.
 * Such a seal holds a `.gitignore`, and as `was` any file whose place it took. They come off before work goes on there.
 */
export const SEALS = ".git/polako-seals";

export interface StepOptions {
  env?: Env;
  /** It changes nothing, so the workspace needs no `release` after it. */
  onlyLooks?: boolean;
}

export interface Launch extends Pick<Command, "argv" | "env" | "stdin" | "limit" | "signal"> {
  place: Place;
  /** Who it is for: an issue's number, or a name such as `_base`. */
  owner?: string;
  needs?: Needs;
  /** Setup alone gets the tokens of private registries. */
  isSetup?: boolean;
  /** It runs nothing but what is on the base, so it fills the package cache that all others get a copy of. */
  isTrusted?: boolean;
}

/** What an agent declares that it needs, beyond what any command gets. */
export interface Needs {
  env?: Env;
  /** Variables that are to name its temp folder, as TMPDIR does. */
  tempVariables?: string[];
  /** Each comes with the installation that it is part of. */
  programs?: string[];
  read?: string[];
  write?: string[];
  /** It gets what `sandbox.read` and `sandbox.write` open of coding agents' own folders, as no other command does. */
  agentGrants?: boolean;
  /** As `sandbox.hosts` takes them. */
  hosts?: string[];
  /** It asks for these though it does well without them, so their refusal is not reported. */
  needlessHosts?: string[];
  api?: ModelApi;
  /** Where its own settings name the operator's proxy or certificates: these variables beat the shell's. */
  proxySettings?: Env;
}

/** A model that the agent reaches through the gateway, so that it need not hold the key. */
export interface ModelApi extends ApiShape {
  /** The variables that send the agent's requests to the gateway. */
  pointAt(gateway: string): Env;
  /** The headers to set on a request that bears this key, or none to refuse it. */
  admit(key: string): Promise<Env | undefined>;
  onUsage(usage: Usage): void;
}

export interface Ended extends Exit {
  /** It was stopped because it was using this up. */
  exhausted?: Resource;
}

/** One folder or file, by its path on this machine and by its path for a command. */
export interface Temp {
  outside: string;
  inside: string;
}

export type Enclosed = Pick<Command, "argv" | "cwd" | "env" | "clearEnv">;
