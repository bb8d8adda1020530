import { fatal } from "../stop.ts";
import { markedBy } from "./attributes.ts";
import { type Duplicate, duplicatesIn, type Fingerprint, fingerprint } from "./duplicates.ts";
import { isAside, isCodePath, isMachineMade } from "./exclusions.ts";
import { type FunctionMeasure, functionsOf } from "./functions.ts";
import { isData, readLines, type Todo } from "./lines.ts";

export interface SourceFile {
  path: string;
  size: number;
  text(): Promise<string>;
}

/** An outlier passes its limit: a multiple of this repository's median, and never less than a floor. */
export interface Norm {
  median: number;
  limit: number;
}

export interface Measures {
  totals: { files: number; lines: number; functions: number; testAndExampleFiles: number; leftOutFiles: number };
  norms: Record<keyof typeof LIMITS, Norm>;
  longFiles: { path: string; lines: number; functions: number }[];
  longFunctions: (FunctionMeasure & { path: string })[];
  deepNesting: (FunctionMeasure & { path: string })[];
  duplicates: Duplicate[];
  fullFolders: { path: string; files: number }[];
  todoPiles: { path: string; count: number; first: Todo[] }[];
}

const LIMITS = {
  fileLines: { floor: 500, times: 6 },
  functionLines: { floor: 100, times: 8 },
  nesting: { floor: 5, times: 3 },
  folderFiles: { floor: 40, times: 5 },
  fileTodos: { floor: 7, times: 4 },
};

/** No person keeps a larger file by hand. */
const MAX_FILE_BYTES = 2_000_000;
const MAX_LINES = 10_000_000;
const MAX_LISTED = 200;

/** What is kept of the files so far: numbers, and no text. */
class Tally {
  totals = { files: 0, lines: 0, functions: 0, testAndExampleFiles: 0, leftOutFiles: 0 };
  sizes: Measures["longFiles"] = [];
  fingerprints: Fingerprint[] = [];
  /** Of every function or file, for the medians. */
  lengths: number[] = [];
  depths: number[] = [];
  todoCounts: number[] = [];
  /** Only those over a floor, since no other can be an outlier. */
  notable: Measures["longFunctions"] = [];
  piles: Measures["todoPiles"] = [];

  add(path: string, text: string): void {
    const { code, todos } = readLines(text);
    this.totals.files++;
    this.totals.lines += code.length;
    this.todoCounts.push(todos.length);
    // A clone, because a slice of a string keeps the whole file in memory.
    if (todos.length > LIMITS.fileTodos.floor) {
      this.piles.push({ path, count: todos.length, first: structuredClone(todos.slice(0, 15)) });
    }
    if (isAside(path)) {
      this.totals.testAndExampleFiles++;
      return;
    }
    const functions = functionsOf(code);
    this.totals.functions += functions.length;
    for (const found of functions) {
      this.lengths.push(found.lines);
      this.depths.push(found.depth);
      if (found.lines > LIMITS.functionLines.floor || found.depth > LIMITS.nesting.floor) {
        this.notable.push({ path, ...structuredClone(found) });
      }
    }
    this.sizes.push({ path, lines: code.filter((line) => !isData(line)).length, functions: functions.length });
    this.fingerprints.push(fingerprint(path, code));
  }
}

/** Measures files as they stream by. */
export async function measure(files: AsyncIterable<SourceFile> | Iterable<SourceFile>): Promise<Measures> {
  const tally = new Tally();
  for await (const { path, text } of ownCode(files, tally.totals)) {
    tally.add(path, text);
    if (tally.totals.lines > MAX_LINES) {
      throw fatal("This repository has over ten million lines of code.\nMark what is not yours as linguist-vendored.");
    }
  }
  return outliersOf(tally);
}

function outliersOf({ totals, sizes, fingerprints, lengths, depths, todoCounts, notable, piles }: Tally): Measures {
  const folders = [...Map.groupBy(sizes, ({ path }) => path.slice(0, path.lastIndexOf("/") + 1) || "./")]
    .map(([path, { length }]) => ({ path, files: length }));
  const norms = {
    fileLines: normOf(sizes.map(({ lines }) => lines), LIMITS.fileLines),
    functionLines: normOf(lengths, LIMITS.functionLines),
    nesting: normOf(depths, LIMITS.nesting),
    folderFiles: normOf(folders.map(({ files }) => files), LIMITS.folderFiles),
    fileTodos: normOf(todoCounts, LIMITS.fileTodos),
  };
  return {
    totals,
    norms,
    longFiles: above(norms.fileLines.limit, sizes, ({ lines }) => lines),
    longFunctions: above(norms.functionLines.limit, notable, ({ lines }) => lines),
    deepNesting: above(norms.nesting.limit, notable, ({ depth }) => depth),
    duplicates: above(0, duplicatesIn(fingerprints), ({ lines }) => lines),
    fullFolders: above(norms.folderFiles.limit, folders, ({ files }) => files),
    todoPiles: above(norms.fileTodos.limit, piles, ({ count }) => count),
  };
}

/** An archive lists a folder's `.gitattributes` before the files that it speaks of. */
async function* ownCode(
  files: AsyncIterable<SourceFile> | Iterable<SourceFile>,
  totals: { leftOutFiles: number },
): AsyncGenerator<{ path: string; text: string }> {
  let marks: { folder: string; has(path: string): boolean }[] = [];
  for await (const file of files) {
    const { path } = file;
    marks = marks.filter(({ folder }) => path.startsWith(folder));
    const fits = file.size <= MAX_FILE_BYTES;
    const folder = /^(.*\/|)\.gitattributes$/.exec(path)?.[1];
    if (fits && folder !== undefined) marks.push({ folder, has: markedBy(await file.text()) });
    const isOwn = fits && isCodePath(path) && !marks.some(({ folder, has }) => has(path.slice(folder.length)));
    const text = isOwn ? await file.text() : undefined;
    if (text === undefined || isMachineMade(text)) totals.leftOutFiles++;
    else yield { path, text };
  }
}

/** The lower median, so that of two values the larger can still be an outlier. */
function normOf(values: readonly number[], { floor, times }: { floor: number; times: number }): Norm {
  const median = new Int32Array(values).sort()[(values.length - 1) >> 1] ?? 0;
  return { median, limit: Math.max(floor, median * times) };
}

function above<T>(limit: number, items: readonly T[], valueOf: (item: T) => number): T[] {
  return items.filter((item) => valueOf(item) > limit).sort((a, b) => valueOf(b) - valueOf(a)).slice(0, MAX_LISTED);
}
