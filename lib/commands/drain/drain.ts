import { waitForAllowance } from "../../engine/agent/converse.ts";
import { knownResult, refuseRedBase } from "../../engine/attempt/base.ts";
import { implement } from "../../engine/attempt/implement.ts";
import { repair } from "../../engine/attempt/repair.ts";
import { tellUntold } from "../../engine/attempt/tell_repair.ts";
import { costLimitReached } from "../../core/backlog/cost_limit.ts";
import type { Action, Step } from "../../core/backlog/decide.ts";
import { Echoes } from "../../core/backlog/echoes.ts";
import { openPulls } from "../../core/backlog/policy.ts";
import { cyclesIn, describeCycle, queueOf } from "../../core/backlog/queue.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { clock } from "../../base/clock.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { Watcher } from "../../adapters/github/watcher.ts";
import type { End } from "../shift/run.ts";
import { proveBase, provePush } from "../shift/prove.ts";
import { type Shift, syncBase } from "../shift/shift.ts";
import { allToTheirEnd } from "../../base/system/turns.ts";
import { numbers } from "../../base/text/words.ts";
import { awaited, noticeMerges } from "./after_merge.ts";
import { type Chore, doChore } from "./chores.ts";

type Wait = Extract<Action, { kind: "wait" }>;

const WORKED_ONCE: End = { reason: "one issue was worked (--once)" };

/** Observe, decide, act, until nothing is left or the shift has to end. */
export class Drain {
  readonly #watcher: Watcher;
  readonly #echoes: Echoes;
  readonly #said = new Set<string>();
  #base?: Promise<Base>;
  #isProven = false;
  #hasWorked = false;
  /** The wait that it is in, if its last action was one. */
  #waiting?: Wait;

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
    const isAwaitingAnswer = this.#waiting?.pulls.length === 0;
    const isFree = openPulls(this.snapshot, this.shift.policy).length === 0 && !isAwaitingAnswer;
    return isFree && this.snapshot.issues.size > 0 ? this.base() : undefined;
  }

  async #wait(wait: Wait): Promise<End | undefined> {
    const { shift, snapshot } = this;
    const { reason, pulls } = wait;
    if (shift.settings.once && this.#hasWorked && pulls.length === 0) return WORKED_ONCE;
    this.#hasWorked ||= pulls.length > 0;
    for (const { number, pull, isReady } of pulls) {
      shift.ledger.of(snapshot.issues.get(number) ?? { number, title: pull.title }).pull = pull;
      if (isReady && this.#isNew(`ready ${pull.head}`)) {
        await shift.notify({ event: "ready-to-merge", issue: number, reason: `is ready to merge: ${pull.url}` });
      }
    }
    if (shift.settings.noWait) return { reason: `it would wait for ${reason} (--no-wait)` };
    if (reason !== this.#waiting?.reason) shift.log.say(`Waiting for ${reason}.`);
    this.#waiting = wait;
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
      if (step.kind === "attempt" && settings.once && this.#hasWorked) return WORKED_ONCE;
      if (meter.isSpent) return costLimitReached(settings.maxSessionCost);
      // After a pause, what was decided is old.
      if (meter.pauseAt(clock.now())) return void await waitForAllowance(shift, shift);
      await this.#work(step);
    } else await doChore(shift, snapshot, step);
    this.#echoes.add(step, snapshot, clock.now());
    this.#waiting = undefined;
    return undefined;
  }

  async #work(step: Exclude<Step, Chore>): Promise<void> {
    const { shift, snapshot } = this;
    const base = await this.base();
    // All is proved before the first paid run. Later, it is enough that the base has not been found red since.
    if (!this.#isProven) await allToTheirEnd([provePush(shift, base), proveBase(shift, base)]);
    else if (step.kind === "attempt" && !shift.settings.redBase) refuseRedBase(base, await knownResult(shift, base));
    this.#isProven = this.#hasWorked = true;
    if (step.kind === "attempt") await implement(shift, snapshot, step.issue, { base });
    else await repair(shift, snapshot, step);
  }

  #reportQueue(): void {
    const { log, policy } = this.shift;
    const queue = queueOf(this.snapshot, policy);
    const held = [...queue].flatMap(([{ number }, place]) =>
      place.kind === "held" ? `#${number} is held: ${place.why}.` : []
    );
    const lines = [...cyclesIn(queue).map(describeCycle), ...held];
    for (const line of lines) if (this.#isNew(line)) log.warn(line);
  }

  #isNew(key: string): boolean {
    const isNew = !this.#said.has(key);
    this.#said.add(key);
    return isNew;
  }
}
