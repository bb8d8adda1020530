import { authorityOf, type Endpoint } from "../../core/network/endpoint.ts";
import { MAX_REFUSED_HOSTS, refusedHosts } from "../../core/wording/network.ts";

export interface RefusalLog {
  add(owner: string, target: Endpoint): void;
  /** What an owner has been refused since this was last asked. */
  take(owner: string): Endpoint[];
  /** Passes each text on once. */
  warn(text: string): void;
}

export function refusalLog(tell: (text: string) => void = () => {}): RefusalLog {
  const told = new Set<string>();
  const byOwner = new Map<string, Map<string, Endpoint>>();
  const warn = (text: string): void => {
    if (!told.has(text)) tell(text);
    told.add(text);
  };
  return {
    warn,
    add(owner, target) {
      const refused = byOwner.get(owner) ?? new Map();
      if (refused.size >= MAX_REFUSED_HOSTS) return;
      byOwner.set(owner, refused.set(authorityOf(target), target));
      warn(refusedHosts([target]));
    },
    take(owner) {
      const refused = [...byOwner.get(owner)?.values() ?? []];
      byOwner.delete(owner);
      return refused;
    },
  };
}
