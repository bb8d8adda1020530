/** How a caller wants an outage to be met. */
export interface Retrying {
  /** How long to go on trying. */
  patience: number;
  onWait(message: string): void;
}

/** The pause after this many failures in a row: a second, doubling up to five minutes. */
export function backOff(failures: number): number {
  return Math.min(1_000 * 2 ** failures, 300_000);
}
