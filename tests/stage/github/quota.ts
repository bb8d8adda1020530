const HOURLY_LIMIT = 5000;

export interface Balance {
  resource: "core" | "graphql";
  limit: number;
  used: number;
  remaining: number;
  /** In epoch seconds. */
  reset: number;
}

/** What each login has spent of each API's quota. It is reported, and never enforced. */
export class Quota {
  readonly #used = new Map<string, number>();
  readonly #reset = Math.ceil(Date.now() / 1000) + 3600;

  charge(login: string, resource: Balance["resource"], cost: number): Balance {
    const account = `${login} ${resource}`;
    const used = (this.#used.get(account) ?? 0) + cost;
    this.#used.set(account, used);
    return { resource, limit: HOURLY_LIMIT, used, remaining: Math.max(0, HOURLY_LIMIT - used), reset: this.#reset };
  }
}
