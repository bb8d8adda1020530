export type Turns = <T>(work: () => Promise<T>) => Promise<T>;

/** Runs each piece of work after the one before it has settled. */
export function oneAtATime(): Turns {
  return atMost(1);
}

/** Runs so many pieces of work at once, and the rest in their order. */
export function atMost(slots: number): Turns {
  const waiting: (() => void)[] = [];
  return async (work) => {
    if (slots-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      slots++;
      waiting.shift()?.();
    }
  };
}

/** Waits for all of them, and only then throws the first failure: none is left running behind an error. */
export async function allToTheirEnd(works: readonly unknown[]): Promise<void> {
  for (const outcome of await Promise.allSettled(works)) if (outcome.status === "rejected") throw outcome.reason;
}
