import { clock } from "../../base/clock.ts";
import { type Address, slug } from "../../core/address.ts";
import type { Role } from "../../core/backlog/snapshot.ts";
import { type Client, Refusal } from "./client.ts";

/** Rights can be taken away during a shift of days. */
const FRESH_FOR = 3_600_000;

/** Asks GitHub's permission endpoint, once an hour a person. `authorAssociation` names a relationship, not a right. */
export function roleFinder(client: Client, address: Address): (login: string) => Promise<Role> {
  const known = new Map<string, { role: Role; at: number }>();
  return async (login) => {
    const cached = known.get(login);
    if (cached && clock.now() - cached.at < FRESH_FOR) return cached.role;
    const reply = await client.get(`repos/${slug(address)}/collaborators/${encodeURIComponent(login)}/permission`);
    // These say more about who asks than about the person, so they are not remembered.
    if (reply.status === 403 || reply.status === 404) return "none";
    if (reply.status !== 200) throw new Refusal(reply);
    const role = roleOf(reply.json as Permission);
    known.set(login, { role, at: clock.now() });
    return role;
  };
}

export function roleOf({ permission, role_name, user }: Permission): Role {
  if (permission === "admin" || permission === "write" || user?.permissions?.push) return "write";
  return role_name === "triage" || user?.permissions?.triage ? "triage" : "none";
}

interface Permission {
  permission?: string;
  role_name?: string;
  user?: { permissions?: { push?: boolean; triage?: boolean } };
}
