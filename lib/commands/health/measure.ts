import { fatal } from "../../base/stop.ts";
import { Attributes, isAttributesPath, precedesAttributes } from "./attributes.ts";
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

/** What is kept of a file: numbers and names, and none of its code. */
interface FileMeasure {
  path: string;
  lines: number;
  todos: Measures["todoPiles"][number];
  /** Tests and examples have none. */
  logic?: { size: Measures["longFiles"][number]; fingerprint: Fingerprint; functions: Measures["longFunctions"] };
}

/** Measures files as they stream by. */
export async function measure(files: AsyncIterable<SourceFile> | Iterable<SourceFile>): Promise<Measures> {
  const attributes = new Attributes();
  const measured: FileMeasure[] = [];
  let [seen, lines] = [0, 0];
  for await (const file of files) {
    const { path } = file;
    seen++;
    if (file.size > MAX_FILE_BYTES) continue;
    if (isAttributesPath(path)) attributes.add(path, await file.text());
    // A file whose rules may be yet to come is measured now, and judged at the end.
    if (!isCodePath(path) || (!precedesAttributes(path) && attributes.marks(path))) continue;
    const text = await file.text();
    if (isMachineMade(text)) continue;
    measured.push(measureFile(path, text));
    lines += measured.at(-1)!.lines;
    if (lines > MAX_LINES) {
      throw fatal("This repository has over ten million lines of code.\nMark what is not yours as linguist-vendored.");
    }
  }
  const own = measured.filter(({ path }) => !(precedesAttributes(path) && attributes.marks(path)));
  return outliersOf(own, seen - own.length);
}

function measureFile(path: string, text: string): FileMeasure {
  const { code, todos } = readLines(text, path);
  // Clones, because a slice of a string keeps the whole file in memory.
  const first = todos.length > LIMITS.fileTodos.floor ? structuredClone(todos.slice(0, 15)) : [];
  const file = { path, lines: code.length, todos: { path, count: todos.length, first } };
  if (isAside(path)) return file;
  const functions = structuredClone(functionsOf(code)).map((found) => ({ path, ...found }));
  const size = { path, lines: code.filter((line) => !isData(line)).length, functions: functions.length };
  return { ...file, logic: { size, fingerprint: fingerprint(path, code), functions } };
}

function outliersOf(files: readonly FileMeasure[], leftOutFiles: number): Measures {
  const logic = files.flatMap(({ logic }) => logic ?? []);
  const sizes = logic.map(({ size }) => size);
  const functions = logic.flatMap(({ functions }) => functions);
  const piles = files.map(({ todos }) => todos);
  const totals = {
    files: files.length,
    lines: files.reduce((sum, { lines }) => sum + lines, 0),
    functions: functions.length,
    testAndExampleFiles: files.length - logic.length,
    leftOutFiles,
  };
  const folders = [...Map.groupBy(sizes, ({ path }) => path.slice(0, path.lastIndexOf("/") + 1) || "./")]
    .map(([path, { length }]) => ({ path, files: length }));
  const norms = {
    fileLines: normOf(sizes.map(({ lines }) => lines), LIMITS.fileLines),
    functionLines: normOf(functions.map(({ lines }) => lines), LIMITS.functionLines),
    nesting: normOf(functions.map(({ depth }) => depth), LIMITS.nesting),
    folderFiles: normOf(folders.map(({ files }) => files), LIMITS.folderFiles),
    fileTodos: normOf(piles.map(({ count }) => count), LIMITS.fileTodos),
  };
  return {
    totals,
    norms,
    longFiles: above(norms.fileLines.limit, sizes, ({ lines }) => lines),
    longFunctions: above(norms.functionLines.limit, functions, ({ lines }) => lines),
    deepNesting: above(norms.nesting.limit, functions, ({ depth }) => depth),
    duplicates: above(0, duplicatesIn(logic.map(({ fingerprint }) => fingerprint)), ({ lines }) => lines),
    fullFolders: above(norms.folderFiles.limit, folders, ({ files }) => files),
    todoPiles: above(norms.fileTodos.limit, piles, ({ count }) => count),
  };
}

/** The lower median, so that of two values the larger can still be an outlier. */
function normOf(values: readonly number[], { floor, times }: { floor: number; times: number }): Norm {
  const median = new Int32Array(values).sort()[(values.length - 1) >> 1] ?? 0;
  return { median, limit: Math.max(floor, median * times) };
}

function above<T>(limit: number, items: readonly T[], valueOf: (item: T) => number): T[] {
  return items.filter((item) => valueOf(item) > limit).sort((a, b) => valueOf(b) - valueOf(a)).slice(0, MAX_LISTED);
}
