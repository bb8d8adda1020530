import type { Sink } from "./process.ts";

/** One sink that hands each chunk to all of these. */
export function toAll(...sinks: Sink[]): Sink {
  return (chunk) => sinks.forEach((sink) => sink(chunk));
}
