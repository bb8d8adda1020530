/** All that a batch has under way: attempts and repairs, which take one of its slots, and errands, which take none. */
export class Workload {
  /** The first error. Nothing starts after it, and it is thrown once all that runs has ended. */
  failure?: { error: unknown };
  /** Attempts and repairs, by issue. */
  readonly #working = new Map<number, Promise<void>>();
  /** Those of them that still hold their slot. Pushing and opening the pull request need none. */
  readonly #holding = new Set<number>();
  /** Each with the issue that it keeps busy, if it does. */
  readonly #errands = new Map<Promise<void>, number | undefined>();
  #slotFreed = Promise.withResolvers<void>();

  /** `onEnded` hears of each issue whose attempt, repair or errand is over, however it went. */
  constructor(readonly slots: number, readonly onEnded: (issue: number) => void) {}

  get isIdle(): boolean {
    return this.#working.size + this.#errands.size === 0;
  }

  get hasFreeSlot(): boolean {
    return this.#holding.size < this.slots;
  }

  isWorking(issue: number): boolean {
    return this.#working.has(issue);
  }

  isBusy(issue: number): boolean {
    return this.isWorking(issue) || [...this.#errands.values()].includes(issue);
  }

  occupySlot(issue: number, work: Promise<void>): void {
    const done = work.catch((error) => this.fail(error)).finally(() => {
      this.#working.delete(issue);
      this.#holding.delete(issue);
      this.onEnded(issue);
    });
    this.#working.set(issue, done);
    this.#holding.add(issue);
  }

  /** The issue's work goes on without it. */
  releaseSlot(issue: number): void {
    this.#holding.delete(issue);
    this.#slotFreed.resolve();
  }

  addErrand(work: Promise<void>, issue?: number): void {
    const done: Promise<void> = work.catch((error) => this.fail(error)).finally(() => {
      this.#errands.delete(done);
      if (issue) this.onEnded(issue);
    });
    this.#errands.set(done, issue);
  }

  fail(error: unknown): void {
    this.failure ??= { error };
  }

  /** Resolves when some work ends, a slot is released, or `other` resolves. */
  nextChange(other?: Promise<void>): Promise<void> {
    this.#slotFreed = Promise.withResolvers();
    const changes = [this.#slotFreed.promise, ...this.#working.values(), ...this.#errands.keys()];
    return Promise.race(other ? [...changes, other] : changes);
  }
}
