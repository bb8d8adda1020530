import { needsOf, strangersIn } from "../../core/backlog/needs.ts";
import { addPulls, type Policy } from "../../core/backlog/policy.ts";
import type { Pull, Repository, Role, Snapshot } from "../../core/backlog/snapshot.ts";
import type { ForgeReader } from "../../engine/ports/forge.ts";
import type { Client } from "./client.ts";
import { readDetails } from "./read_details.ts";
import { readSnapshot } from "./read_snapshot.ts";
import { roleFinder } from "./roles.ts";

const LOOKUPS_AT_ONCE = 6;

/** Reads GitHub into snapshots that are complete enough to decide on. */
export class Observer implements ForgeReader {
  readonly roleOf: (login: string) => Promise<Role>;
  /** Pull requests that we opened and no list has shown yet. */
  readonly #unlisted = new Set<Pull>();
  #expected?: number;

  constructor(readonly client: Client, readonly repo: Repository) {
    this.roleOf = roleFinder(client, repo);
  }

  async read(): Promise<Snapshot> {
    const snapshot = await readSnapshot(this.client, {
      address: this.repo,
      has: this.repo.has,
      expected: this.#expected,
    });
    this.#expected = snapshot.issues.size + 10;
    for (const pull of this.#unlisted) {
      if (snapshot.pulls.get(pull.branch)?.some(({ number }) => number === pull.number)) this.#unlisted.delete(pull);
      else addPulls(snapshot, [pull]);
    }
    return snapshot;
  }

  expect(pull: Pull): Pull {
    this.#unlisted.add(pull);
    return pull;
  }

  async complete(
    snapshot: Snapshot,
    policy: Policy,
    wanted: readonly number[] = [],
    briefed = wanted,
  ): Promise<Snapshot> {
    while (true) {
      const needs = needsOf(snapshot, policy, wanted);
      if (Object.values(needs).flat().length === 0) break;
      await readDetails(this.client, snapshot, policy, needs);
    }
    const logins = strangersIn(snapshot, policy, briefed);
    while (logins.length > 0) {
      await Promise.all(
        logins.splice(0, LOOKUPS_AT_ONCE).map(async (login) => snapshot.roles.set(login, await this.roleOf(login))),
      );
    }
    return snapshot;
  }
}
