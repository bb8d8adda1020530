import type { Sink } from "./process.ts";

/** Splits a byte stream into lines, in bounded memory: a line is cut at `maxBytes`. */
export function lineSplitter(onLine: (line: string) => void, maxBytes: number): Sink {
  const decoder = new TextDecoder();
  let line = "";
  let size = 0;
  const keep = (bytes: Uint8Array): void => {
    if (size < maxBytes) line += decoder.decode(bytes.subarray(0, maxBytes - size), { stream: true });
    size += bytes.length;
  };
  const flush = (): void => {
    onLine(line + decoder.decode());
    [line, size] = ["", 0];
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
      keep(chunk.subarray(start, end));
      flush();
    }
    keep(chunk.subarray(start));
    if (chunk.length === 0 && size > 0) flush();
  };
}
