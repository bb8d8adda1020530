import { permissionFlags, type VerbName, VERBS } from "../lib/config/verbs.ts";

/** An executable that polako ships. */
export interface Program {
  name: string;
  entry: string;
  /** Deno's permission flags, with `${HOME}` not yet expanded. */
  permissions: readonly string[];
  /** Deno's other flags. */
  tuning: readonly string[];
}

/** Left alone, V8 grows its young generation for as long as a shift lasts, by some 50 MB. Fixed, it also starts sooner. */
const STEADY_HEAP = "--v8-flags=--min-semi-space-size=4,--max-semi-space-size=4";
const SHIFTS: readonly VerbName[] = ["drain", "batch", "app"];

/** It holds every verb, and no verb is granted more than `drain`. */
export const POLAKO: Program = { ...programOf("drain"), name: "polako", entry: "main.ts" };

export const PROGRAMS: readonly Program[] = [POLAKO, ...(Object.keys(VERBS) as VerbName[]).map(programOf)];

export function programOf(verb: VerbName): Program {
  const tuning = SHIFTS.includes(verb) ? [STEADY_HEAP] : [];
  return { name: `polako-${verb}`, entry: `verbs/${verb}.ts`, permissions: permissionFlags(verb), tuning };
}
