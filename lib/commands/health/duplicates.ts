import { anyOf } from "../../base/text/pattern.ts";
import { type CodeLine, isData } from "./lines.ts";

export interface Span {
  path: string;
  from: number;
  to: number;
}

export interface Duplicate {
  lines: number;
  original: Span;
  copy: Span;
}

/** A file as the search needs it: eight bytes a line, and none of its text. */
export interface Fingerprint {
  path: string;
  hashes: Int32Array;
  numbers: Int32Array;
}

interface Position {
  file: Fingerprint;
  /** An index into its hashes. */
  at: number;
}

const FREE = -1;
/** The shortest block that counts, in lines that say something. */
const WINDOW = 10;
const BOILERPLATE = anyOf({
  import: /^(?:import|from|export \{|export \*|use|using|package|#include|require)\b|= require\(/,
  end: /^end$/,
  punctuation: /^\W*$/,
});

export function fingerprint(path: string, code: readonly CodeLine[]): Fingerprint {
  const telling = code.filter((line) => !BOILERPLATE.test(line.text) && !isData(line));
  return {
    path,
    hashes: new Int32Array(telling.map(({ text }) => hashOf(text))),
    numbers: new Int32Array(telling.map(({ number }) => number)),
  };
}

/** Each block that repeats an earlier one line for line, apart from indentation and comments. Linear in the lines. */
export function duplicatesIn(files: readonly Fingerprint[]): Duplicate[] {
  const firstSeen = windowTable(files);
  const found: Duplicate[] = [];
  files.forEach((file, fileIndex) => {
    for (let at = 0; at + WINDOW <= file.hashes.length; at++) {
      const original = firstSeen(fileIndex, at);
      if (!original) continue;
      const copy = { file, at };
      const lines = sharedLines(original, copy);
      if (lines < WINDOW) continue;
      const isVaried = new Set(file.hashes.subarray(at, at + lines)).size * 2 > lines;
      if (isVaried) found.push({ lines, original: spanOf(original, lines), copy: spanOf(copy, lines) });
      at += lines - 1;
    }
  });
  return found;
}

/**
 * Tells where a window with the same hash was seen before, or else remembers this one.
 * It is an open-addressed table, because a Map would take several times the memory.
 */
function windowTable(files: readonly Fingerprint[]): (fileIndex: number, at: number) => Position | undefined {
  const total = files.reduce((sum, file) => sum + file.hashes.length, 0);
  const size = 2 ** Math.ceil(Math.log2(total * 1.5 + 2));
  const keys = new Int32Array(size);
  const fileIndexes = new Int32Array(size).fill(FREE);
  const starts = new Int32Array(size);
  return (fileIndex, at) => {
    const { hashes } = files[fileIndex]!;
    let key = 0;
    for (let line = at; line < at + WINDOW; line++) key = mix(key, hashes[line]!);
    let slot = key & (size - 1);
    while (fileIndexes[slot] !== FREE && keys[slot] !== key) slot = (slot + 1) & (size - 1);
    if (fileIndexes[slot] !== FREE) return { file: files[fileIndexes[slot]!]!, at: starts[slot]! };
    keys[slot] = key;
    fileIndexes[slot] = fileIndex;
    starts[slot] = at;
    return undefined;
  };
}

/** How many lines are the same from there on. Within one file, the original ends where its copy starts. */
function sharedLines(original: Position, copy: Position): number {
  const end = original.file === copy.file ? copy.at : original.file.hashes.length;
  const room = Math.min(end - original.at, copy.file.hashes.length - copy.at);
  let lines = 0;
  while (lines < room && original.file.hashes[original.at + lines] === copy.file.hashes[copy.at + lines]) lines++;
  return lines;
}

function spanOf({ file: { path, numbers }, at }: Position, lines: number): Span {
  return { path, from: numbers[at]!, to: numbers[at + lines - 1]! };
}

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}
