import { join } from "node:path";
import { clock } from "../../base/clock.ts";
import { fatal, messageOf, usage } from "../../base/stop.ts";
import { ifPresent } from "../../base/system/look.ts";
import { entryReader } from "./entry.ts";
import { EntryTable } from "./entry_table.ts";

const MAX_LINE = 1 << 20;
const CHUNK = 1 << 16;

export interface Skipped {
  /** Lines that are not a whole record. */
  torn: number;
  /** `FILE:LINE`. */
  firstTorn: string | null;
  /** Records of a kind or version that this program does not know. */
  foreign: number;
}

export interface Records {
  table: EntryTable;
  skipped: Skipped;
}

/** Reads every `.jsonl` file of a folder, or one file. Only reports may call this: no decision depends on records. */
export async function readRecords(path: string): Promise<Records> {
  const table = new EntryTable();
  const skipped: Skipped = { torn: 0, firstTorn: null, foreign: 0 };
  const readEntry = entryReader();
  for (const file of recordFiles(path)) {
    let number = 0;
    await readLines(file, (typed) => {
      number++;
      const line = typed.trim();
      if (line === "") return;
      const entry = typed.length > MAX_LINE ? "torn" : readEntry(line);
      if (typeof entry !== "string") return table.add(entry);
      skipped[entry]++;
      if (entry === "torn") skipped.firstTorn ??= `${file}:${number}`;
    });
  }
  return { table, skipped };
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
  using file = await Deno.open(path).catch((error) => {
    if (error instanceof Deno.errors.NotCapable) throw error;
    throw fatal(`Cannot read ${path}: ${messageOf(error)}\nMake it readable, or move it out of the folder.`, error);
  });
  const [decoder, buffer] = [new TextDecoder(), new Uint8Array(CHUNK)];
  let rest = "";
  for (let chunks = 1, size; (size = file.readSync(buffer)) !== null; chunks++) {
    // A chunk at a time: `lineSplitter` decodes line by line, which takes several times as long.
    const lines = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n");
    // A line that is too long already is torn, and the rest of it is not kept.
    lines[0] = rest.length > MAX_LINE ? rest : rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) onLine(line);
    // A pause lets Ctrl-C in.
    if (chunks % 500 === 0) await clock.sleep(0);
  }
  onLine(rest + decoder.decode());
}
