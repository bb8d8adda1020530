import { clock } from "../../base/clock.ts";
import { type Address, slug } from "../../core/address.ts";
import { type Checks, REGISTRATION } from "../../core/backlog/checks.ts";
import type { Waiting } from "../../core/backlog/steps.ts";
import { PROOF_STATUS } from "../../core/grade.ts";
import type { Client } from "./client.ts";

/** A change is noticed after half of this on average. Each look is one gh process, and free while nothing changed. */
const TICK = 7_000;
const CHECK_LOOKS_A_TICK = 4;
/** REST may call checks finished before GraphQL does, or for ever if a required one never reports. */
const WAKES_AN_ANSWER = 3;
/** For this long after a push, a slow service may still add a check to a commit that looks settled. */
const LATE_CHECKS = 10 * 60_000;
/** The read that follows a change may come from a replica that lacks it, so one more follows after this long. */
const SECOND_READ = 20_000;

/** One list of a commit's checks, and what was last seen of it. */
interface Look {
  list: string;
  path: string;
  /** The commit passes so far, so only a failure is news. */
  isGreen: boolean;
  until: number;
  etag?: string;
  wakes: number;
}

/** Waits for GitHub to change, by conditional requests, which cost no quota. */
export class Watcher {
  #activity?: string;
  #hasChanged = false;
  #looks: Look[] = [];
  #turn = 0;
  #unsettled = 0;
  /** Lists that the token may not read. Each refusal costs quota, so they are asked for once. */
  readonly #refused = new Set<string>();

  constructor(readonly client: Client, readonly repo: Address) {}

  /** Returns when it is worth reading everything again, and after `poll` at the latest. */
  async wait(poll: number, pulls: readonly Waiting[] = [], signal?: AbortSignal): Promise<void> {
    this.#unsettled = pulls.some(({ isUnsettled }) => isUnsettled) ? this.#unsettled + 1 : 0;
    const limits = [
      poll,
      this.#hasChanged ? SECOND_READ : Infinity,
      this.#unsettled > 0 ? 1_000 * 2 ** this.#unsettled : Infinity,
      pulls.some(({ checks }) => checks.kind === "unregistered") ? REGISTRATION : Infinity,
    ];
    const deadline = clock.now() + Math.min(...limits);
    this.#hasChanged = false;
    // The first look at a list costs quota, so only the latest push is watched for late checks.
    const [latest] = pulls.toSorted((a, b) => (b.pushedAt ?? 0) - (a.pushedAt ?? 0));
    this.#looks = pulls.flatMap((waiting) => this.#looksAt(waiting, waiting === latest));
    while (true) {
      // The first look has nothing to compare with, so it comes at once and counts as a change. A wait that may
      // be cut short is beside work, which may well end before a look is due.
      if (this.#activity !== undefined || signal) await clock.sleep(Math.min(TICK, deadline - clock.now()), signal);
      if (clock.now() >= deadline) return;
      const due = this.#looks.filter(({ list, until }) => until > clock.now() && !this.#refused.has(list));
      // A late check is rare, so it gets one look a tick.
      const most = due.some(({ until }) => until === Infinity) ? CHECK_LOOKS_A_TICK : 1;
      const some = due.slice(0, most).map(() => due[this.#turn++ % due.length]!);
      const news = await Promise.all([this.#hasActivity(), ...some.map((look) => this.#hasFinished(look))]);
      if (news.includes(true)) return;
    }
  }

  /** Merges, comments, labels and pushes move an item to the top of this list. What does not is found by the poll. */
  async #hasActivity(): Promise<boolean> {
    const reply = await this.client.get(
      `repos/${slug(this.repo)}/issues?state=all&sort=updated&direction=desc&per_page=3`,
      this.#activity,
    );
    this.#hasChanged = reply.status === 200 && this.#activity !== undefined;
    this.#activity = reply.headers.etag ?? this.#activity ?? "";
    return reply.status === 200;
  }

  #looksAt({ pull, checks, pushedAt = 0 }: Waiting, isLatest: boolean): Look[] {
    const isDue = checks.kind === "pending" || checks.kind === "unregistered";
    const isGreen = checks.kind === "passing";
    const mayGetMore = isLatest && ["passing", "none", "not_run", "unreported"].includes(checks.kind);
    const lists = isDue || mayGetMore ? listsOf(checks) : [];
    const until = isDue ? Infinity : pushedAt + LATE_CHECKS;
    return lists.map((list) => list === "check-runs" && this.#refused.has(list) ? "runs" : list).map((list) => {
      const where = list === "runs" ? `actions/runs?head_sha=${pull.head}&` : `commits/${pull.head}/${list}?`;
      const path = `repos/${slug(this.repo)}/${where}per_page=100`;
      const known = this.#looks.find((look) => look.path === path && look.isGreen === isGreen);
      return { wakes: 0, ...known, list, path, isGreen, until };
    });
  }

  async #hasFinished(look: Look): Promise<boolean> {
    const reply = await this.client.get(look.path, look.etag);
    if (reply.status === 403) {
      this.#refused.add(look.list);
      // The next wait looks at the runs of GitHub Actions instead.
      return look.list === "check-runs";
    }
    if (reply.status === 200) {
      const { isOver, isRed } = progressOf(reply.json as Record<string, Item[] | undefined>);
      look.etag = reply.headers.etag;
      look.wakes = isOver && (isRed || !look.isGreen) ? WAKES_AN_ANSWER : 0;
    }
    return look.wakes-- > 0;
  }
}

/** GitHub keeps check runs and commit statuses apart. Only a pending check says which list it is in. */
function listsOf(checks: Checks): string[] {
  if (checks.kind !== "pending") return ["check-runs", "status"];
  return [...new Set(checks.which.map(({ id }) => id === undefined ? "status" : "check-runs"))];
}

/** A run has a status and a conclusion; a commit status has a state. */
interface Item {
  status?: string;
  conclusion?: string;
  state?: string;
  context?: string;
}

function progressOf(page: Record<string, Item[] | undefined>): { isOver: boolean; isRed: boolean } {
  const items = page.check_runs ?? page.workflow_runs ??
    page.statuses?.filter(({ context }) => context !== PROOF_STATUS) ?? [];
  const hasEnded = ({ status, state }: Item): boolean =>
    state ? state !== "pending" : status === "completed" || status === "waiting";
  return {
    isOver: items.length > 0 && items.every(hasEnded),
    isRed: items.some(({ conclusion, state }) => /failure|error|timed_out/.test(conclusion ?? state ?? "")),
  };
}
