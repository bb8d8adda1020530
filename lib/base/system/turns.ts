export type Turns = <T>(work: () => Promise<T>) => Promise<T>;

/** Runs each piece of work after the one before it has settled. */
export function oneAtATime(): Turns {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

/** Waits for all of them, and only then throws the first failure: none is left running behind an error. */
export async function allToTheirEnd(works: readonly unknown[]): Promise<void> {
  for (const outcome of await Promise.allSettled(works)) if (outcome.status === "rejected") throw outcome.reason;
}
