import type { Grant } from "../scenario.ts";
import { type Hub, OPERATOR, OPERATOR_TOKEN, Refusal, type Writing } from "./state.ts";

export type Role = "admin" | "write" | "triage" | "read";

/** Whom a token stands for. Any made-up one is taken as the login itself. */
export function loginOf(token: string | undefined): string | undefined {
  if (token === OPERATOR_TOKEN) return OPERATOR;
  return token && token !== "expired" ? token : undefined;
}

export function roleOf({ repo }: Hub, login: string): Role {
  if ((repo.writers ?? [OPERATOR]).includes(login)) return login === OPERATOR ? "admin" : "write";
  return repo.triagers?.includes(login) ? "triage" : "read";
}

export const canPush = (hub: Hub, login: string): boolean => ["admin", "write"].includes(roleOf(hub, login));
const canTriage = (hub: Hub, login: string): boolean => roleOf(hub, login) !== "read";
export const isBot = (login: string): boolean => login.endsWith("[bot]");
export const association = (hub: Hub, login: string): string => canTriage(hub, login) ? "COLLABORATOR" : "NONE";

/** No fine-grained token has a permission for checks, nor for another repository. Public ones need none. */
export function demandRead(hub: Hub, login: string, what: "checks" | "actions" | "statuses" | "elsewhere"): void {
  if (hub.repo.visibility !== "public") demandGrant(hub, login, what);
}

/** The right to write includes that to read. */
export function demandGrant({ repo }: Hub, login: string, what: Grant | "checks" | "elsewhere"): void {
  if (login !== OPERATOR || (repo.fineGrained?.some((granted) => granted.startsWith(what)) ?? true)) return;
  throw new Refusal(403, "Resource not accessible by personal access token");
}

/** Refuses an act to someone without the right, unless it concerns their `own` writing. */
export function demand(hub: Hub, login: string, right: "push" | "triage", act: string, own?: Writing): void {
  if (hub.seeding || own?.author === login || (right === "push" ? canPush : canTriage)(hub, login)) return;
  throw new Refusal(403, `${login} does not have the correct permissions to execute \`${act}\``);
}
