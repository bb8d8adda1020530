import { REGISTRATION } from "../backlog/checks.ts";
import type { Snapshot } from "../backlog/snapshot.ts";
import type { Waiting } from "../backlog/steps.ts";

/** Where nothing hints at any CI, checks get this long to turn up: twice what they usually take. */
const SHORT_REGISTRATION = 8_000;
const CI_FILES =
  /^\.(github|circleci|buildkite|travis\.yml|drone\.yml|woodpecker)|^(Jenkinsfile|azure-pipelines|appveyor)/;

/** How long a batch waits for each head's checks, from when this machine's clock first saw that head. */
export class CiWaits {
  readonly #seen = new Map<string, number>();
  #hasCi = false;

  constructor(readonly timeout: number, readonly now: () => number) {}

  /** Takes in the names at the top of a commit, and the checks that GitHub shows. One sign of CI is enough for good. */
  notice(names: Iterable<string>, details: Snapshot["pullDetails"] = new Map()): void {
    this.#hasCi ||= [...names].some((name) => CI_FILES.test(name)) ||
      [...details.values()].some(({ checks = [], baseChecks }) => checks.length + baseChecks.length > 0);
  }

  /** Starts a head's clock, unless it runs already, and returns when it started. */
  see(head: string): number {
    if (!this.#seen.has(head)) this.#seen.set(head, this.now());
    return this.#seen.get(head)!;
  }

  restart(head: string): void {
    this.#seen.set(head, this.now());
  }

  /** Whether a head has had long enough for its checks to register. */
  hasNoChecks(head: string): boolean {
    return this.now() >= this.see(head) + this.#registration;
  }

  /** How much longer a pull request's checks are worth waiting for. */
  left({ pull, checks, isUnsettled }: Waiting): number {
    const mayRegister = checks.kind === "unregistered" || checks.kind === "unreported";
    if (!mayRegister && checks.kind !== "pending" && !isUnsettled) return 0;
    const limit = mayRegister ? Math.min(this.#registration, this.timeout) : this.timeout;
    return Math.max(0, this.see(pull.head) + limit - this.now());
  }

  get #registration(): number {
    return this.#hasCi ? REGISTRATION : SHORT_REGISTRATION;
  }
}
