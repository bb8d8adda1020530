/** The steps that a shift has under way, by issue, and the writes that it makes beside them. */
export class RunningSteps {
  readonly steps = new Map<number, { holdsSlot: boolean }>();
  /** The first error. Nothing starts after it, and it is thrown once all that runs has ended. */
  failure?: { error: unknown };
  readonly #all = new Set<Promise<void>>();
  #changed = Promise.withResolvers<void>();

  get isIdle(): boolean {
    return this.#all.size === 0;
  }

  start(issue: number, holdsSlot: boolean, work: () => Promise<void>): void {
    this.steps.set(issue, { holdsSlot });
    this.beside(work().finally(() => this.steps.delete(issue)));
  }

  beside(work: Promise<void>): void {
    const done: Promise<void> = work.catch((error) => void (this.failure ??= { error })).finally(() => {
      this.#all.delete(done);
      this.#changed.resolve();
    });
    this.#all.add(done);
  }

  /** The issue's step goes on without it: pushing and opening a pull request need none. */
  releaseSlot(issue: number): void {
    this.steps.get(issue)!.holdsSlot = false;
    this.#changed.resolve();
  }

  /** Resolves once some work has ended, or a slot was released, since `acknowledge`. */
  nextChange(): Promise<void> {
    return this.#changed.promise;
  }

  /** Forgets the changes so far, before a decision that takes them in. */
  acknowledge(): void {
    this.#changed = Promise.withResolvers();
  }

  async allEnded(): Promise<void> {
    while (!this.isIdle) await Promise.all(this.#all);
  }
}
