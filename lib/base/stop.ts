/** Ends the program with a message and no stack trace. The message says what happened, then what to do. */
export class Stop extends Error {
  constructor(readonly exitCode: 1 | 2 | 130, message: string, options?: ErrorOptions) {
    super(message, options);
  }
}

/** Something that no retry can survive. */
export function fatal(message: string, cause?: unknown): Stop {
  return new Stop(1, message, { cause });
}

/** A mistake in the command line, the environment or a config file. */
export function usage(message: string): Stop {
  return new Stop(2, message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
