import { interrupted } from "../../base/system/interrupt.ts";
import { isUnmarked, type Outcome } from "../../core/attempt/outcome.ts";
import { addPulls, pullOf } from "../../core/backlog/policy.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { isChore, type Step } from "../../core/backlog/steps.ts";
import type { Finding } from "../../core/batch/admission.ts";
import { type Item, maySpareSlot, type Plan } from "../../core/batch/plan.ts";
import { findingOf } from "../../core/batch/results.ts";
import { workspaceName } from "../../core/place.ts";
import { likelyNext } from "../../core/project/overlap.ts";
import { CiWaits } from "../../core/schedule/ci_waits.ts";
import type { Progress } from "../../core/schedule/progress.ts";
import { RecentSteps, stepKey } from "../../core/schedule/recent_steps.ts";
import {
  type Batch,
  type Done,
  type Schedule,
  schedule,
  type ShiftPolicy,
  type Wait,
  withNewlyLabelled,
  wouldWait,
} from "../../core/schedule/schedule.ts";
import { allowed, turnAtTheAgent, waitForAllowance } from "../agent/allowance.ts";
import { underHouseRules } from "../attempt/house_rules.ts";
import { implement } from "../attempt/implement.ts";
import { Withdrawn } from "../attempt/withdrawal.ts";
import { during } from "../events.ts";
import { repair } from "../repair/repair.ts";
import { reportCutOffRepairs } from "../repair/report.ts";
import { rerunChecks } from "../repair/rerun.ts";
import type { Tools } from "../tools.ts";
import { Ahead } from "../workspace/ahead.ts";
import { baseName, syncBase } from "../workspace/base.ts";
import { isVisited } from "../workspace/kept.ts";
import { doChore, markInReview } from "./chores.ts";
import { IssueWatches } from "./issue_watches.ts";
import { noticeMerges } from "./merges.ts";
import { confirmedSchedule } from "./observe.ts";
import { Outages } from "./outages.ts";
import { RunningSteps } from "./running_steps.ts";
import { implementStacked, issueTerms } from "./stacked.ts";

export interface LoopOptions {
  batch?: Batch;
  /** The tools under the config that a snapshot shows. Without it, they stay as they are. */
  toolsFor?(snapshot: Snapshot): Promise<Tools>;
  /** Runs before each attempt and repair, and may stop the shift. */
  beforeWork?(tools: Tools, step: Step, base: Base): Promise<void>;
}

/** Under `--no-wait`, how long GitHub gets to show a step. */
const SHORT_LAG = 10_000;
const LONGEST_LAG_PAUSE = 15_000;
const LOOK_AT_VISITS_EVERY = 1_000;
/** After these, the same step may rightly come again. */
const LEFT_UNDONE: Outcome["kind"][] = ["outdated", "rerun", "held"];

/** Observe, schedule, act, until the scheduler says that the shift is over. `drain`, `batch` and `app` all run this. */
export class Loop {
  readonly checks: CiWaits;
  readonly #running = new RunningSteps();
  readonly #recent = new RecentSteps();
  readonly #outages = new Outages();
  readonly #ahead = new Ahead();
  readonly #findings = new Map<number, Finding>();
  readonly #unmarked: number[] = [];
  /** The outcomes that the snapshot may not show yet. */
  readonly #unread = new Map<number, Outcome>();
  /** The issues whose pull request this shift has opened or seen open. */
  readonly #awaited = new Set<number>();
  readonly #issueWatches: IssueWatches;
  #hasWorked = false;
  #watch?: { done: Promise<void>; end: AbortController };

  /** `snapshot` is always the latest one read. */
  constructor(public tools: Tools, public snapshot: Snapshot, readonly options: LoopOptions = {}) {
    this.#issueWatches = new IssueWatches(tools);
    this.checks = new CiWaits(tools.settings.ciTimeout, () => this.tools.clock.now());
    // For `app`, these files are the tag's, which may have CI that the default branch lacks.
    this.checks.notice(tools.forge.repo.files.keys());
  }

  /** Made afresh from the latest snapshot and from what has come of the steps. */
  get schedule(): Schedule {
    return schedule(this.snapshot, this.#policy, this.#progress);
  }

  async run(): Promise<Done> {
    const running = this.#running;
    let end: Done | undefined;
    try {
      for (let isNew = true, isFirst = true; !end && !running.failure; isFirst = false) {
        running.acknowledge();
        const turn = await this.#turn(isNew, isFirst);
        if (turn?.kind === "done") end = turn;
        else isNew = !turn || await this.#waitFor(turn);
        if (!end && isNew && !running.failure) await this.#read();
      }
    } finally {
      await running.allEnded();
      this.tools.slot?.release();
      await this.#stopWatching();
    }
    if (running.failure) throw running.failure.error;
    return end!;
  }

  get #policy(): ShiftPolicy {
    return { ...this.tools.settings, batch: this.options.batch };
  }

  get #progress(): Progress {
    const { meter, settings } = this.tools;
    return {
      running: this.#running.steps,
      stale: this.#unread,
      findings: this.#findings,
      unmarked: this.#unmarked,
      ageOf: (step) => this.#recent.ageOf(stepKey(step, this.snapshot, settings), this.tools.clock.now()),
      isVisited: (issue) => isVisited(this.tools, issue),
      patienceFor: (waiting) => this.checks.left(waiting),
      hasWorked: this.#hasWorked,
      spent: meter.isSpent ? meter.limits.maxSessionCost : undefined,
    };
  }

  /** Starts what the scheduler says, and returns what to do besides. Undefined if GitHub has to be read again first. */
  async #turn(isNew: boolean, isFirst: boolean): Promise<Wait | Done | undefined> {
    const { snapshot } = this;
    const tools = this.tools = await this.options.toolsFor?.(snapshot) ?? this.tools;
    let fetched: Promise<Base> | undefined;
    const base = (): Promise<Base> => fetched ??= syncBase(tools);
    const likely = this.schedule.start.filter((step) => step.kind === "attempt");
    // Its thread, read afresh, may show what an older one did not: a pull request, a park or an edit.
    if (!isNew) { for (const { issue } of likely) snapshot.threads.delete(issue.number); }
    const [next] = await Promise.all([
      confirmedSchedule(tools.forge, snapshot, this.#policy, this.#progress, isNew ? [...this.#awaited] : []),
      likely.length > 0 && base(),
    ]);
    const needsAgent = !next.start.every(isChore);
    if (!isNew && needsAgent && await this.#hasDefaultMoved(base)) return undefined;
    this.checks.notice(snapshot.repo.files.keys(), snapshot.pullDetails);
    if (isNew && !await this.#catchUp(next, base, isFirst)) return undefined;

    // After a pause, or another repository's turn, what was decided is old.
    if (needsAgent && await this.#outages.persists(tools)) return undefined;
    const isPaused = needsAgent && allowed(tools.agent, tools.meter, tools.clock.now()).pause;
    if (!needsAgent && this.#running.isIdle) tools.slot?.release();
    if (isPaused) return void await waitForAllowance(tools);
    const turn = needsAgent && turnAtTheAgent(tools);
    if (turn) return void await turn;
    if (this.#running.failure) return next.otherwise;
    for (const step of this.#outages.admit(next.start, this.#running.steps)) {
      const claim = isChore(step) ? undefined : tools.git.claim(workspaceName(step.issue.number));
      // A visit has begun since this was decided.
      if (!isChore(step) && !claim) return undefined;
      this.#start(step, next.plan, base, claim);
    }
    const rerun = await this.#outages.probeChecks(tools, next.pulls);
    for (const head of rerun) this.checks.restart(head);
    return rerun.length > 0 && next.otherwise.kind === "done" ? undefined : this.#conclude(next.otherwise);
  }

  /** A push to the default branch may have changed the config, and nothing but a fetch would show that. */
  async #hasDefaultMoved(base: () => Promise<Base>): Promise<boolean> {
    const { name, commit } = this.snapshot.repo.defaultBranch!;
    const [tip] = name === baseName(this.tools) ? [(await base()).commit] : await this.tools.git.fetch([name]);
    return tip !== commit;
  }

  /** Takes in what happened while nobody looked, and makes the writes that a kill left out. False if that outdates the snapshot. */
  async #catchUp({ queue, plan }: Schedule, base: () => Promise<Base>, isFirst: boolean): Promise<boolean> {
    const { tools, snapshot } = this;
    const busy = [...this.#running.steps.keys(), ...this.#unread.keys()];
    const hasReported = await reportCutOffRepairs(tools, snapshot, busy);
    const merged = await noticeMerges(tools, snapshot, { awaited: this.#awaited, busy });
    for (const number of merged) this.#awaited.delete(number);
    if (merged.length > 0) await base();
    if (!plan) tools.emit({ kind: "queue_read", queue });
    for (const { number, state } of isFirst ? plan?.values() ?? [] : []) {
      if (state === "open") this.#running.beside(markInReview(tools, snapshot.issues.get(number)!));
    }
    return !hasReported;
  }

  /** Under `--no-wait`, a wait for anything but its own work ends the shift. */
  #conclude(next: Wait | Done): Wait | Done {
    if (next.kind === "done") return next;
    for (const { number, pull, checks, isReady } of next.pulls) {
      this.#awaited.add(number);
      this.#hasWorked = true;
      const issue = this.snapshot.issues.get(number) ?? { number, title: pull.title };
      this.tools.emit({ kind: "pull_waits", issue, pull, checks, isReady });
    }
    const isBrief = !this.#running.isIdle || this.#unread.size > 0 || (next.lag ?? Infinity) <= SHORT_LAG;
    return this.tools.settings.noWait && !isBrief ? wouldWait(next) : next;
  }

  #start(step: Step, plan: Plan | undefined, base: () => Promise<Base>, claim?: Disposable): void {
    const { tools, snapshot } = this;
    const { issue } = step;
    const key = stepKey(step, snapshot, tools.settings);
    this.#running.start(issue.number, !isChore(step), async () => {
      using _claim = claim;
      const outcome = await this.#take(step, plan?.get(issue.number), base);
      tools.emit({ kind: "step_ended", issue, outcome });
      this.tools.slot?.release();
      this.#outages.note(tools, issue.number, outcome);
      if (outcome.kind === "held") this.#hasWorked = false;
      if (!LEFT_UNDONE.includes(outcome.kind)) this.#recent.add(key, this.tools.clock.now());
      if (isUnmarked(outcome)) this.#unmarked.push(issue.number);
      this.#unread.set(issue.number, outcome);
      this.#note(issue.number, outcome);
      const isInReview = outcome.kind === "opened" || (outcome.kind === "already_done" && outcome.by);
      if (plan && isInReview) this.#running.beside(markInReview(tools, issue));
    });
  }

  async #take(step: Step, item: Item | undefined, base: () => Promise<Base>): Promise<Outcome> {
    const { snapshot, options: { beforeWork } } = this;
    if (isChore(step)) return await doChore(this.tools, snapshot, step);
    this.#hasWorked = true;
    const rerun = step.kind === "repair" && await rerunChecks(this.tools, step);
    if (rerun) return rerun;
    await using watch = this.#issueWatches.open(step, snapshot, this.#policy);
    const tools = watch.label.on(underHouseRules(this.tools, step.issue));
    if (beforeWork) await beforeWork(tools, step, await base());
    // Only a drain prepares a workspace. A repair may need it too, if a person has opened that issue's pull request.
    if (!this.options.batch) await this.#ahead.settle(tools, step.issue.number, await base());
    // All that can take minutes, in which a person may have called the work off.
    const reason: unknown = watch.signal?.reason;
    if (reason instanceof Withdrawn) return { kind: "withdrawn", why: reason.message };
    const terms = {
      ...item && issueTerms(tools, step.issue, snapshot),
      signal: watch.signal,
      recheck: watch.recheck,
      inbox: watch.inbox,
      onGating: (commit: string) => this.#prepareNext(tools, step.issue.number, commit),
      onBuilt: this.tools.slot?.release,
    };
    if (step.kind === "repair") return await repair(tools, snapshot, step, terms);
    // At once, before another operator picks it too. A repair that git does alone needs no label, and nor does a probe.
    if (!this.#outages.probesWith(step.issue.number)) watch.label.take();
    if (!item) return await implement(tools, snapshot, step.issue, { ...terms, base: await base() });
    const onBuilt = (): void => {
      if (maySpareSlot(this.schedule.plan!, item, this.#running.steps)) this.#running.releaseSlot(item.number);
    };
    const outcome = await implementStacked(tools, snapshot, item, await base(), { ...terms, onBuilt });
    // A blocker was merged or closed just now. The next turn reads which.
    if (outcome.kind === "outdated") { for (const parent of item.parents) this.snapshot.threads.delete(parent); }
    return outcome;
  }

  /** A drain that will wait for this commit's merge sets the next issue's workspace up on it. */
  #prepareNext(tools: Tools, current: number, commit: string): void {
    const { once, noWait } = tools.settings;
    const next = !this.options.batch && !once && !noWait && likelyNext(this.schedule.queue, current);
    if (next) this.#ahead.prepare(tools, next, { name: baseName(tools), commit });
  }

  /** Takes an outcome into the schedule at once, without waiting for GitHub to show it. */
  #note(number: number, outcome: Outcome): void {
    const finding = findingOf(outcome, pullOf(number, this.snapshot, this.tools.settings));
    if (finding) this.#findings.set(number, finding);
    const pull = "pull" in outcome ? outcome.pull : undefined;
    if (pull?.state === "open") this.#awaited.add(number);
    else if (pull) this.#awaited.delete(number);
    if (outcome.kind === "rerun" && outcome.names.length > 0) this.checks.restart(outcome.pull.head);
    if (outcome.kind !== "opened" && outcome.kind !== "repaired") return;
    addPulls(this.snapshot, [outcome.pull]);
    this.checks.see(outcome.pull.head);
  }

  /** Waits until a step ends or GitHub changes. Returns whether it is worth reading everything again. */
  async #waitFor(wait: Wait): Promise<boolean> {
    const { emit, forge, settings } = this.tools;
    const [running, isBatch] = [this.#running, this.options.batch !== undefined];
    if (wait.lag !== undefined) {
      return this.tools.clock.sleep(Math.min(500 + wait.lag, LONGEST_LAG_PAUSE)).then(() => true);
    }
    const limit = Math.min(settings.poll, ...isBatch ? wait.pulls.map((waiting) => this.checks.left(waiting)) : []);
    if (running.isIdle) {
      await this.#stopWatching();
      // After a step, only a fresh read can move things on.
      if (this.#unread.size === 0) {
        const { reason, visited, pulls } = wait;
        const watch = (): Promise<void> => visited ? this.#watchVisits(limit, visited) : forge.watch(limit, pulls);
        await during(emit, { kind: "waiting", reason }, watch);
      }
      return true;
    }
    if (!this.#watch) {
      const end = new AbortController();
      const done = forge.watch(limit, wait.pulls, AbortSignal.any([interrupted, end.signal]))
        .catch((error) => void (end.signal.aborted || (running.failure ??= { error })));
      this.#watch = { done, end };
    }
    const hasNews = await Promise.race([this.#watch.done.then(() => true), running.nextChange().then(() => false)]);
    if (hasNews && !running.failure) {
      this.#watch = undefined;
      await this.#issueWatches.catchUp(this.snapshot, this.#policy);
    }
    // While its one slot is taken, nothing else that a drain could read would matter.
    return isBatch ? hasNews : running.isIdle;
  }

  /** Returns when one of these visits has ended, and after `limit` at the latest. */
  async #watchVisits(limit: number, visited: readonly number[]): Promise<void> {
    const { clock } = this.tools;
    const end = clock.now() + limit;
    while (clock.now() < end && visited.every((issue) => isVisited(this.tools, issue))) {
      await clock.sleep(LOOK_AT_VISITS_EVERY);
    }
  }

  async #stopWatching(): Promise<void> {
    this.#watch?.end.abort();
    await this.#watch?.done;
    this.#watch = undefined;
  }

  async #read(): Promise<void> {
    const shown = [...this.#unread.keys()];
    const [snapshot] = await Promise.all([this.tools.forge.read(), this.#stopWatching()]);
    this.snapshot = snapshot;
    this.options.batch &&= withNewlyLabelled(this.options.batch, snapshot, this.tools.settings);
    for (const number of shown) this.#unread.delete(number);
    // A step that ended after the read began may be missing from it.
    for (const [number, outcome] of this.#unread) this.#note(number, outcome);
  }
}
