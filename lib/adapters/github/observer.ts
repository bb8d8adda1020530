import { type Action, decide } from "../../core/backlog/decide.ts";
import { needsOf, strangersIn } from "../../core/backlog/needs.ts";
import type { Policy } from "../../core/backlog/policy.ts";
import type { Pull, Repository, Snapshot } from "../../core/backlog/snapshot.ts";
import type { Client } from "./client.ts";
import { readDetails } from "./read_details.ts";
import { addPulls, readSnapshot } from "./read_snapshot.ts";
import { type Role, roleFinder } from "./roles.ts";

const LOOKUPS_AT_ONCE = 6;

/** Reads GitHub into snapshots that are complete enough to decide on. */
export class Observer {
  readonly roleOf: (login: string) => Promise<Role>;
  /** Pull requests that we opened and no list has shown yet. */
  readonly #unlisted = new Set<Pull>();
  #expected?: number;

  constructor(readonly client: Client, readonly repo: Repository) {
    this.roleOf = roleFinder(client, repo);
  }

  /** The lists. `complete` or `next` reads the rest. */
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

  expect(pull: Pull): void {
    this.#unlisted.add(pull);
  }

  /** Reads threads, pull requests and rights until nothing is missing. An agent may be briefed on the `wanted` issues. */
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

  /** The next action, confirmed against its issue's own thread. The threads of `wanted` issues are read as well. */
  async next(snapshot: Snapshot, policy: Policy, wanted: readonly number[] = []): Promise<Action> {
    // The likely next issue is read in the same request as the rest.
    const guess = decide(snapshot, policy);
    await this.complete(snapshot, policy, "issue" in guess ? [...wanted, guess.issue.number] : wanted, []);
    return await this.#confirm(snapshot, policy);
  }

  /** The same action, for those who only look. It reads no thread when the lists say it all. */
  async preview(snapshot: Snapshot, policy: Policy): Promise<Action> {
    await this.complete(snapshot, policy);
    return snapshot.hasAllPulls ? decide(snapshot, policy) : await this.#confirm(snapshot, policy);
  }

  /** An issue's thread may change the decision, so this goes on until one stands. */
  async #confirm(snapshot: Snapshot, policy: Policy): Promise<Action> {
    const confirmed = new Set<number>();
    while (true) {
      const action = decide(snapshot, policy);
      if (!("issue" in action) || confirmed.has(action.issue.number)) return action;
      confirmed.add(action.issue.number);
      await this.complete(snapshot, policy, [action.issue.number]);
    }
  }
}
