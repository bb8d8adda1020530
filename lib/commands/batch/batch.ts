import { repair } from "../../engine/attempt/repair.ts";
import { tellUntold } from "../../engine/attempt/tell_repair.ts";
import type { Step, Waiting } from "../../core/backlog/decide.ts";
import { Echoes } from "../../core/backlog/echoes.ts";
import { pullOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { clock } from "../../base/clock.ts";
import { doChore } from "../drain/chores.ts";
import { BranchGone } from "../../adapters/git/origin.ts";
import { addPulls } from "../../adapters/github/read_snapshot.ts";
import { Watcher } from "../../adapters/github/watcher.ts";
import { type Shift, syncBase } from "../shift/shift.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { type Finding, isLabelled, type Request } from "../../core/batch/admission.ts";
import { build, markInReview } from "./build.ts";
import { CiWaits } from "./ci_waits.ts";
import { completeFor } from "./observe.ts";
import { type Item, type Plan, planBatch, startable } from "../../core/batch/plan.ts";
import { findingOf } from "./results.ts";
import { type Defaults, type IssueTerms, termsOf } from "../../core/batch/terms.ts";
import { issueNumberOf, upkeepOf } from "./upkeep.ts";
import { Workload } from "./workload.ts";

/** A wait for news from GitHub, and the read that follows it. */
interface Look {
  done: Promise<void>;
  /** Cuts the wait short. */
  hurry: AbortController;
}

/** Works a set of issues with several agents. Slots hold attempts and repairs; GitHub is watched beside them. */
export class Batch {
  readonly ci: CiWaits;
  readonly #request: Request;
  readonly #known = new Map<number, Finding>();
  readonly #workload: Workload;
  readonly #echoes: Echoes;
  readonly #watcher: Watcher;
  #look?: Look;
  #readsBegun = 0;
  /** The issues that the snapshot may show wrongly, each with the number of reads that had begun when its work ended. */
  readonly #stale = new Map<number, number>();

  /** `snapshot` is always the latest one read. */
  constructor(
    readonly shift: Shift,
    public snapshot: Snapshot,
    numbers: readonly number[],
    jobs: number,
    readonly defaults: Defaults,
  ) {
    const { policy, settings } = shift;
    const issues = [...snapshot.issues.values()].filter((issue) => isLabelled(issue, snapshot, policy));
    const labelled = new Set(issues.map(({ number }) => number));
    this.#request = { numbers, policy, ungated: settings.ungated, labelled, known: this.#known };
    this.#workload = new Workload(jobs, (issue) => this.#stale.set(issue, this.#readsBegun));
    this.#echoes = new Echoes(policy);
    this.#watcher = new Watcher(shift.client, shift.repo);
    this.ci = new CiWaits(settings.ciTimeout, () => clock.now());
    // For `app`, the shift's files are the tag's, which may have CI that the default branch lacks.
    this.ci.notice(shift.repo.files.keys());
  }

  /** Made afresh from the latest snapshot and findings. */
  get plan(): Plan {
    return planBatch(this.snapshot, this.#request);
  }

  terms(number: number): IssueTerms | undefined {
    const issue = this.snapshot.issues.get(number);
    return issue && termsOf(issue, this.snapshot, this.shift.settings, this.defaults);
  }

  /** Starts what can start and waits for a change, until nothing runs and nothing is worth waiting for. */
  async run(): Promise<void> {
    const workload = this.#workload;
    await this.#catchUp();
    while (!workload.failure) {
      const awaited = this.#startAll();
      const isStale = this.#stale.size > 0;
      if (workload.isIdle && awaited.length === 0 && !isStale) break;
      const look = this.#look ??= this.#startLook(awaited);
      // Only a fresh read can move things on now.
      if (workload.isIdle && isStale) look.hurry.abort();
      await workload.nextChange(look.done);
    }
    while (!workload.isIdle) await workload.nextChange();
    this.#look?.hurry.abort();
    await this.#look?.done;
    if (workload.failure) throw workload.failure.error;
  }

  /** Makes the writes that a killed shift may have left out. */
  async #catchUp(): Promise<void> {
    const { shift } = this;
    await completeFor(shift, this.snapshot, this.#request);
    if (await tellUntold(shift, this.snapshot)) await this.#read();
    for (const { number, state } of this.plan.values()) {
      if (state === "open") this.#workload.addErrand(markInReview(shift, this.snapshot.issues.get(number)!));
    }
  }

  /** Starts all that can start: repairs first, then the longest chain. Returns the pull requests whose checks are awaited. */
  #startAll(): Waiting[] {
    const { snapshot, plan } = this;
    this.ci.notice(snapshot.repo.files.keys(), snapshot.pullDetails);
    const upkeep = upkeepOf(snapshot, this.#request, plan).filter((item) => this.#isAtRest(issueNumberOf(item)));
    for (const step of upkeep) {
      if (step.kind !== "leave") this.#startStep(step, plan);
    }
    for (const { number, parents } of startable(plan)) {
      const isInTheWorks = [number, ...parents].some((issue) => this.#workload.isWorking(issue));
      if (this.#hasRoom && !isInTheWorks) this.#workload.occupySlot(number, this.#attempt(number));
    }
    return upkeep.filter((item) => item.kind === "leave").filter((waiting) => this.ci.left(waiting) > 0);
  }

  #startStep(step: Step, plan: Plan): void {
    const { shift, snapshot } = this;
    const { number } = step.issue;
    const wasJustTaken = this.#echoes.ageOf(step, snapshot, clock.now()) !== undefined;
    // Attempts are the plan's to start.
    if (wasJustTaken || step.kind === "attempt") return;
    if (step.kind === "repair") {
      if (!this.#hasRoom || !plan.get(number)!.parents.every((parent) => this.#isAtRest(parent))) return;
      this.#echoes.add(step, snapshot, clock.now());
      this.#workload.occupySlot(number, this.#repair(step));
    } else {
      this.#echoes.add(step, snapshot, clock.now());
      this.#workload.addErrand(doChore(shift, snapshot, step).then(() => this.#note(number)), number);
    }
  }

  get #hasRoom(): boolean {
    return this.#workload.hasFreeSlot && !this.shift.meter.isSpent;
  }

  /** Nothing is being done to the issue, and the snapshot shows all that was. */
  #isAtRest(number: number): boolean {
    return !this.#workload.isBusy(number) && !this.#stale.has(number);
  }

  async #attempt(number: number): Promise<void> {
    const { shift, snapshot } = this;
    // Its thread, read afresh, may show what the lists did not: a pull request, a park or an edit.
    snapshot.threads.delete(number);
    const [base] = await Promise.all([syncBase(shift), completeFor(shift, snapshot, this.#request, [number])]);
    const item = startable(planBatch(snapshot, this.#request)).find((other) => other.number === number);
    const issue = snapshot.issues.get(number);
    if (!item || !issue) {
      // A snapshot that was read meanwhile has to learn the same, or the issue would be started again.
      if (this.snapshot !== snapshot) await completeFor(shift, this.snapshot, this.#request, [number]);
      return;
    }

    const terms = { ...termsOf(issue, snapshot, shift.settings, this.defaults), onBuilt: () => this.#release(item) };
    try {
      const outcome = await build(shift, snapshot, item, base, terms);
      const isInReview = outcome.kind === "opened" || (outcome.kind === "already_done" && outcome.by);
      if (isInReview) this.#workload.addErrand(markInReview(shift, issue));
      this.#note(number);
    } catch (error) {
      if (!(error instanceof BranchGone)) throw error;
      // A blocker was merged or closed just now. The next try reads which.
      for (const parent of item.parents) this.snapshot.threads.delete(parent);
    }
  }

  async #repair(step: Extract<Step, { kind: "repair" }>): Promise<void> {
    const { shift, snapshot } = this;
    const { number } = step.issue;
    await completeFor(shift, snapshot, this.#request, [number]);
    await repair(shift, snapshot, step, this.terms(number)?.gate);
    this.#note(number);
  }

  /** Gives up a slot before the push, unless a dependant has the better claim to it. */
  #release({ number, chain }: Item): void {
    const next = startable(this.plan).find((item) => !this.#workload.isWorking(item.number));
    if (next && next.chain >= chain) this.#workload.releaseSlot(number);
  }

  /** Takes an issue's outcome into the plan at once, without waiting for GitHub to show it. */
  #note(number: number): void {
    const outcome = this.shift.ledger.entries.get(number)?.outcome;
    if (!outcome) return;
    const finding = findingOf(outcome, pullOf(number, this.snapshot, this.shift.policy));
    if (finding) this.#known.set(number, finding);
    if (outcome.kind === "opened" || outcome.kind === "repaired") {
      addPulls(this.snapshot, [outcome.pull]);
      this.ci.see(outcome.pull.head);
    }
  }

  #startLook(awaited: Waiting[]): Look {
    const hurry = new AbortController();
    const done = this.#waitAndRead(awaited, hurry.signal)
      .catch((error) => this.#workload.fail(error))
      .finally(() => this.#look = undefined);
    return { done, hurry };
  }

  async #waitAndRead(awaited: Waiting[], hurry: AbortSignal): Promise<void> {
    const limit = Math.min(this.shift.settings.poll, ...awaited.map((waiting) => this.ci.left(waiting)));
    await this.#watcher.wait(limit, awaited, AbortSignal.any([interrupted, hurry])).catch((error) => {
      if (!hurry.aborted) throw error;
    });
    // Hurried with nothing stale, the batch is over.
    if (!hurry.aborted || this.#stale.size > 0) await this.#read();
  }

  async #read(): Promise<void> {
    const read = ++this.#readsBegun;
    this.snapshot = await completeFor(this.shift, await this.shift.observer.read(), this.#request);
    for (const [number, readsBegun] of this.#stale) {
      // Work that ended after this read began may be missing from it.
      if (readsBegun >= read) this.#note(number);
      else this.#stale.delete(number);
    }
  }
}
