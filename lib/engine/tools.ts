import type { Sink } from "../base/system/process.ts";
import { oneAtATime, type Turns } from "../base/system/turns.ts";
import type { Settings } from "../config/options.ts";
import type { Policy } from "../core/backlog/policy.ts";
import type { CommandResult, Commands } from "../core/project/commands.ts";
import type { House } from "../core/project/conventions.ts";
import type { Meter } from "../core/runs/meter.ts";
import type { Secrets } from "../core/trust/outgoing.ts";
import type { Emit } from "./events.ts";
import type { Agent } from "./ports/agent.ts";
import type { Forge } from "./ports/forge.ts";
import type { Git } from "./ports/git.ts";
import type { Sandbox } from "./ports/sandbox.ts";

/** All that the engine can be given for one repository. Each function names the ones that it uses. */
interface All {
  forge: Forge;
  git: Git;
  agent: Agent;
  /** Missing if the review is off. */
  reviewer: Agent | undefined;
  sandbox: Sandbox;
  emit: Emit;
  /** Opens a sink for one command's output. */
  transcript(): Sink;
  meter: Meter;
  gates: GateQueue;
  /** They hold the policy too. */
  settings: Settings & Policy;
  commands: Commands;
  house: House;
  /** What must never be posted or pushed. */
  secrets: Secrets;
}

export type Tools<Name extends keyof All = keyof All> = Pick<All, Name>;

/** What the gates of one shift share. */
export interface GateQueue {
  /** Setup and gates queue here, as parallel ones may share a port or a database. */
  inTurn: Turns;
  /** There is one workspace for trying the base. */
  onBase: Turns;
  /** The command that failed, if one did, for each base commit and gate that were tried. */
  results: Map<string, Promise<CommandResult | undefined>>;
  /** How setup and a gate did, for each tree that was tried. */
  byTree: Map<string, Promise<CommandResult>>;
}

export function gateQueue({ verifyLock }: Pick<Settings, "verifyLock">): GateQueue {
  return {
    inTurn: verifyLock ? oneAtATime() : (work) => work(),
    onBase: oneAtATime(),
    results: new Map(),
    byTree: new Map(),
  };
}
