/** What the settings `sandbox.read`, `sandbox.sockets` and `sandbox.write` open, and what they may not. */
import { join, resolve } from "node:path";
import type { Settings } from "../../config/options.ts";
import { usage } from "../../base/stop.ts";
import { expandHome, makePrivateFolder } from "../../base/system/folders.ts";
import { ifReadable, statOf } from "../../base/system/look.ts";
import { searchPath } from "../../base/system/which.ts";
import { isAgentPath } from "../../core/network/credentials.ts";
import type { Env } from "../../core/trust/variables.ts";
import { type Rule, within } from "./description.ts";
import { opened, realOf, type Trace, trace } from "./paths.ts";

/** What a setting is checked against. The lists hold real paths. */
interface Guarded {
  checkout: { root: string; gitDir: string };
  home: string;
  /** The checkout and polako's own state. */
  sealed: string[];
  github: string[];
  /** GitHub's and all others. */
  credentials: string[];
}

/** In this order, because of two rules for one path the later wins. */
const GRANTS = [["sandbox.read", "read"], ["sandbox.sockets", "socket"], ["sandbox.write", "write"]] as const;

/** Those for a coding agent's own folder come apart, because it holds that agent's login. */
export function grantedRules(settings: Settings, env: Env, guarded: Guarded): Record<"general" | "agents", Rule[]> {
  const pathOf = (entry: string): string => resolve(guarded.checkout.root, expandHome(entry));
  const writable = settings["sandbox.write"].map(pathOf).map(realOf);
  const rules = { general: [] as Rule[], agents: [] as Rule[] };
  for (const [setting, access] of GRANTS) {
    for (const entry of settings[setting]) {
      const path = pathOf(entry);
      const traced = trace(path);
      const objection = objectionToOpening(traced, writable, guarded) ??
        (access === "write" ? objectionToWriting(traced.real, env, guarded) : undefined);
      if (objection) {
        throw usage(`${setting} names ${entry}, which ${objection}.\nName only the paths that are needed.`);
      }
      if (access === "write" && !statOf(path)) ifReadable(() => makePrivateFolder(path));
      rules[isAgentPath(path.replace(guarded.home, "")) ? "agents" : "general"].push(...opened(access, path));
    }
  }
  return rules;
}

function objectionToOpening({ real: path, links }: Trace, writable: string[], guarded: Guarded): string | undefined {
  const { checkout, home, sealed, github } = guarded;
  if (links.some((link) => writable.some((folder) => within(link.path, folder)))) {
    return "leads through a link that a command could have planted";
  }
  if (within(realOf(home), path)) return "would uncover your whole home folder";
  if (within(realOf("/run"), path)) return "would uncover the sockets of this machine";
  if (github.some((other) => within(path, other))) return "may hold your GitHub credentials";
  if (sealed.includes(path) || path === join(realOf(checkout.gitDir), "config")) return "has to stay hidden";
  return undefined;
}

function objectionToWriting(path: string, env: Env, { sealed, credentials }: Guarded): string | undefined {
  if (sealed.some((other) => within(path, other) || within(other, path))) {
    return "would let a command alter the checkout or polako's own state";
  }
  if (searchPath(env.PATH).some((folder) => within(realOf(folder), path))) {
    return "would let a command replace a program on your PATH";
  }
  const held = credentials.find((other) => other !== path && within(other, path) && statOf(other));
  return held && `holds the credentials in ${held}`;
}
