import { join } from "node:path";
import { fatal, messageOf, usage } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { lineSplitter } from "../../base/system/lines.ts";
import { ifPresent } from "../../base/system/look.ts";
import { type Entry, readEntry } from "./entry.ts";

/** A longer line is cut, and so is torn. */
const MAX_LINE_BYTES = 1 << 20;

export interface Skipped {
  /** Lines that are not a whole record. */
  torn: number;
  /** `FILE:LINE`. */
  firstTorn: string | null;
  /** Records of a kind or version that this program does not know. */
  foreign: number;
}

export interface Records {
  entries: Entry[];
  skipped: Skipped;
}

/** Reads every `.jsonl` file of a folder, or one file. Only reports may call this: no decision depends on records. */
export async function readRecords(path: string): Promise<Records> {
  const entries: Entry[] = [];
  const skipped: Skipped = { torn: 0, firstTorn: null, foreign: 0 };
  for (const file of recordFiles(path)) {
    let number = 0;
    await readLines(file, (typed) => {
      number++;
      const line = typed.trim();
      if (line === "") return;
      const entry = readEntry(line);
      if (typeof entry !== "string") return void entries.push(entry);
      skipped[entry]++;
      if (entry === "torn") skipped.firstTorn ??= `${file}:${number}`;
    });
  }
  return { entries, skipped };
}

function recordFiles(path: string): string[] {
  const found = ifPresent(() => Deno.statSync(path));
  if (!found) return [];
  if (found.isFile) return [path];
  if (!found.isDirectory) {
    throw usage(`--metrics needs a folder of records or one file of them, and ${path} is neither.`);
  }
  return [...Deno.readDirSync(path)]
    .filter(({ name, isFile, isSymlink }) => /^[^.].*\.jsonl$/i.test(name) && (isFile || isSymlink))
    .map(({ name }) => join(path, name)).sort();
}

async function readLines(path: string, onLine: (line: string) => void): Promise<void> {
  const file = await Deno.open(path).catch((error) => {
    if (error instanceof Deno.errors.NotCapable) throw error;
    throw fatal(`Cannot read ${path}: ${messageOf(error)}\nMake it readable, or move it out of the folder.`, error);
  });
  const split = lineSplitter(onLine, MAX_LINE_BYTES);
  for await (const chunk of file.readable) {
    interrupted.throwIfAborted();
    split(chunk);
  }
  split(new Uint8Array());
}
