import { printable } from "./printable.ts";

const MAX_BYTES = 8_000;

/** Keeps the end of output of any size: what a failure is usually explained by. */
export function tailKeeper(maxBytes = MAX_BYTES): { add(chunk: Uint8Array): void; text(): string; isCut(): boolean } {
  const kept = new Uint8Array(maxBytes);
  let seen = 0;
  return {
    add(chunk) {
      const fresh = chunk.subarray(-maxBytes);
      kept.copyWithin(0, fresh.length);
      kept.set(fresh, maxBytes - fresh.length);
      seen += chunk.length;
    },
    isCut: () => seen > maxBytes,
    text() {
      const text = printable(new TextDecoder().decode(kept.subarray(Math.max(0, maxBytes - seen)))).trimEnd();
      return seen > maxBytes ? `…${text}` : text;
    },
  };
}

export function lastLines(text: string, amount: number): string {
  return text.trimEnd().split("\n").slice(-amount).join("\n");
}
