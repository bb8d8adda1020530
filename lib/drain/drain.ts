import { waitForAllowance } from "../agent/converse.ts";
import { refuseRedBase } from "../attempt/base.ts";
import { implement } from "../attempt/implement.ts";
import { repair } from "../attempt/repair.ts";
import { tellUntold } from "../attempt/tell_repair.ts";
import { type Action, cyclesIn, queueOf, type Step, withStanding } from "../backlog/decide.ts";
import { Echoes } from "../backlog/echoes.ts";
import { openPulls } from "../backlog/policy.ts";
import type { Snapshot } from "../backlog/snapshot.ts";
import { clock } from "../clock.ts";
import type { Base } from "../git/workspace.ts";
import { Watcher } from "../github/watcher.ts";
import type { End } from "../shift/run.ts";
import { proveBase, provePush } from "../shift/prove.ts";
import { type Shift, syncBase } from "../shift/shift.ts";
import { dollars, numbers } from "../text/words.ts";
import { awaited, noticeMerges } from "./after_merge.ts";
import { doChore } from "./chores.ts";

/** Observe, decide, act, until nothing is left or the shift has to end. */
export class Drain {
  readonly #watcher: Watcher;
  readonly #echoes: Echoes;
  readonly #said = new Set<string>();
  #base?: Promise<Base>;
  #isProven = false;
  #hasWorked = false;
  #waitingFor?: string;

  /** `snapshot` is always the latest one read. */
  constructor(readonly shift: Shift, public snapshot: Snapshot) {
    this.#watcher = new Watcher(shift.client, shift.repo);
    this.#echoes = new Echoes(shift.policy);
  }

  /** The base as origin has it, fetched at most once for each snapshot. */
  base(): Promise<Base> {
    return this.#base ??= syncBase(this.shift);
  }

  async run(): Promise<End> {
    const { shift } = this;
    while (true) {
      const policy = { ...shift.policy, skip: [...shift.policy.skip, ...shift.unlabelled] };
      const [action] = await Promise.all([
        shift.observer.next(this.snapshot, policy, awaited(shift)),
        this.#fetchAhead(),
      ]);
      const isOutdated = await tellUntold(shift, this.snapshot);
      if ((await noticeMerges(shift, this.snapshot)).length > 0) await this.base();
      this.#reportQueue();
      const end = isOutdated ? undefined : await this.#act(action);
      if (end) return end;
      this.snapshot = await shift.observer.read();
      this.#base = undefined;
    }
  }

  async #act(action: Action): Promise<End | undefined> {
    if (action.kind !== "done") return await (action.kind === "wait" ? this.#wait(action) : this.#take(action));
    const left = this.shift.unlabelled.filter((number) => this.snapshot.issues.has(number));
    return left.length > 0
      ? { reason: `nothing is ready but ${numbers(left)}, which it could not label`, event: "stuck" }
      : { reason: action.reason, event: action.isStuck ? "stuck" : "cleared" };
  }

  /** With nothing in flight, a pickup is likely, so the fetch runs beside the last reads. */
  #fetchAhead(): Promise<unknown> | undefined {
    return this.snapshot.issues.size > 0 && openPulls(this.snapshot, this.shift.policy).length === 0 &&
        !this.#waitingFor?.startsWith("an answer")
      ? this.base()
      : undefined;
  }

  async #wait({ reason, pulls }: Extract<Action, { kind: "wait" }>): Promise<End | undefined> {
    const { shift, snapshot } = this;
    if (shift.settings.once && this.#hasWorked && pulls.length === 0) {
      return { reason: "one issue was worked (--once)" };
    }
    this.#hasWorked ||= pulls.length > 0;
    for (const { number, pull, isReady } of pulls) {
      shift.ledger.of(snapshot.issues.get(number) ?? { number, title: pull.title }).pull = pull;
      if (isReady && this.#isNew(`ready ${pull.head}`)) {
        await shift.notify({ event: "ready-to-merge", issue: number, reason: `is ready to merge: ${pull.url}` });
      }
    }
    if (shift.settings.noWait) return { reason: `it would wait for ${reason} (--no-wait)` };
    if (reason !== this.#waitingFor) shift.log.say(`Waiting for ${reason}.`);
    this.#waitingFor = reason;
    await shift.board.during(
      { who: "", doing: "waiting", latest: reason },
      () => this.#watcher.wait(shift.settings.poll, pulls),
    );
    return undefined;
  }

  async #take(step: Step): Promise<End | undefined> {
    const { shift, snapshot } = this;
    const { settings, meter } = shift;
    const age = this.#echoes.ageOf(step, snapshot, clock.now());
    if (age !== undefined) {
      if (settings.noWait && age > 10_000) {
        return { reason: `it would wait for GitHub to catch up on #${step.issue.number} (--no-wait)` };
      }
      return void await clock.sleep(Math.min(500 + age, 15_000));
    }
    if (step.kind === "attempt" || step.kind === "repair") {
      if (step.kind === "attempt" && settings.once && this.#hasWorked) {
        return { reason: "one issue was worked (--once)" };
      }
      if (meter.isSpent) {
        return {
          reason: `it has spent its ${dollars(settings.maxSessionCost)} (--max-session-cost)`,
          event: "stopped",
        };
      }
      // After a pause, what was decided is old.
      if (meter.pauseAt(clock.now())) return void await waitForAllowance(shift, shift);
      const base = await this.base();
      await this.#prove(base, step);
      this.#hasWorked = true;
      await (step.kind === "attempt"
        ? implement(shift, snapshot, step.issue, { base })
        : repair(shift, snapshot, step));
    } else await doChore(shift, snapshot, step);
    this.#echoes.add(step, snapshot, clock.now());
    this.#waitingFor = undefined;
    return undefined;
  }

  /** Everything before the first paid run. Later, only that the base has not been found red since. */
  async #prove(base: Base, step: Step): Promise<void> {
    const { shift } = this;
    if (!this.#isProven) {
      const proofs = await Promise.allSettled([provePush(shift, base), proveBase(shift, base)]);
      for (const proof of proofs) if (proof.status === "rejected") throw proof.reason;
      this.#isProven = true;
    } else if (step.kind === "attempt" && !shift.settings.redBase) {
      refuseRedBase(base, await shift.bases.get(`${base.commit} ${shift.commands.verify}`));
    }
  }

  #reportQueue(): void {
    const { log, policy } = this.shift;
    const queue = queueOf(this.snapshot, policy);
    const lines = [
      ...cyclesIn(queue).map((cycle) => `${numbers(cycle)} block each other in a cycle. Remove one of the links.`),
      ...withStanding(queue, "held").map((issue) =>
        `#${issue.number} is held: ${(queue.get(issue) as { why: string }).why}.`
      ),
    ];
    for (const line of lines) if (this.#isNew(line)) log.warn(line);
  }

  #isNew(key: string): boolean {
    return !this.#said.has(key) && !!this.#said.add(key);
  }
}
