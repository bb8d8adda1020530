import { authorityOf, type Endpoint } from "../../core/network/endpoint.ts";
import { MAX_REFUSED_HOSTS, type Refusal, refusedHosts, type Sources } from "../../core/wording/network.ts";

export interface RefusalLog {
  add(owner: string, target: Endpoint): void;
  /** What an owner has been refused since this was last asked. */
  take(owner: string): Refusal[];
  /** Passes each text on once. */
  warn(text: string): void;
}

export function refusalLog(tell: (text: string) => void = () => {}, sources?: Sources): RefusalLog {
  const told = new Set<string>();
  const byOwner = new Map<string, Map<string, Refusal>>();
  const warn = (text: string): void => {
    if (!told.has(text)) tell(text);
    told.add(text);
  };
  return {
    warn,
    add(owner, target) {
      const refused = byOwner.get(owner) ?? new Map();
      if (refused.size >= MAX_REFUSED_HOSTS) return;
      const refusal = { ...target, sources };
      byOwner.set(owner, refused.set(authorityOf(target), refusal));
      warn(refusedHosts([refusal]));
    },
    take(owner) {
      const refused = [...byOwner.get(owner)?.values() ?? []];
      byOwner.delete(owner);
      return refused;
    },
  };
}
