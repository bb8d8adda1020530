import type { Entry } from "./entry.ts";

/** Rows are allocated this many at a time. */
const PAGE = 4_096;
/** The columns of a row's amounts, and of its whole numbers. A name is stored as its id. */
const [TIME, DURATION, COST, TOKENS] = [0, 1, 2, 3];
const [REPO, ISSUE, PR, IS_RUN, SHIFT, TAG, MODEL, REASON, OUTCOME, GATE, STATUS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const AMOUNTS = 4;
const IDS = 11;

/** Entries packed as numbers, 76 bytes each: as objects, a million would take several times the memory. */
export class EntryTable {
  size = 0;
  #amounts: Float64Array[] = [];
  #ids: Uint32Array[] = [];
  #names = [""];
  #idOfName = new Map([["", 0]]);
  #previous = new Uint32Array(IDS);
  #idOfRepo = new Map<number, number>();

  add(entry: Entry): void {
    const at = this.size++ % PAGE;
    if (at === 0) {
      this.#amounts.push(new Float64Array(PAGE * AMOUNTS));
      this.#ids.push(new Uint32Array(PAGE * IDS));
    }
    const [amounts, a] = [this.#amounts.at(-1)!, at * AMOUNTS];
    amounts[a + TIME] = entry.time;
    amounts[a + DURATION] = entry.duration;
    amounts[a + COST] = entry.cost;
    amounts[a + TOKENS] = entry.tokens;
    const [ids, i] = [this.#ids.at(-1)!, at * IDS];
    ids[i + REPO] = this.#repoId(entry.repo);
    ids[i + ISSUE] = entry.issue;
    ids[i + PR] = entry.pr;
    ids[i + IS_RUN] = entry.isRun ? 1 : 0;
    ids[i + SHIFT] = this.#id(entry.shift, SHIFT);
    ids[i + TAG] = this.#id(entry.tag, TAG);
    ids[i + MODEL] = this.#id(entry.model, MODEL);
    ids[i + REASON] = this.#id(entry.reason, REASON);
    ids[i + OUTCOME] = this.#id(entry.outcome, OUTCOME);
    ids[i + GATE] = this.#id(entry.gate, GATE);
    ids[i + STATUS] = this.#id(entry.status, STATUS);
  }

  get(row: number): Entry {
    const page = Math.floor(row / PAGE);
    const [amounts, a] = [this.#amounts[page]!, row % PAGE * AMOUNTS];
    const [ids, i] = [this.#ids[page]!, row % PAGE * IDS];
    const names = this.#names;
    return {
      isRun: ids[i + IS_RUN] === 1,
      time: amounts[a + TIME]!,
      duration: amounts[a + DURATION]!,
      cost: amounts[a + COST]!,
      tokens: amounts[a + TOKENS]!,
      issue: ids[i + ISSUE]!,
      pr: ids[i + PR]!,
      repo: names[ids[i + REPO]!]!,
      shift: names[ids[i + SHIFT]!]!,
      tag: names[ids[i + TAG]!]!,
      model: names[ids[i + MODEL]!]!,
      reason: names[ids[i + REASON]!]!,
      outcome: names[ids[i + OUTCOME]!]!,
      gate: names[ids[i + GATE]!]!,
      status: names[ids[i + STATUS]!]!,
    };
  }

  /** Each issue's entries, oldest first, from the highest issue down. A run without an issue comes alone. */
  *byIssue(): Generator<Entry[]> {
    // Each key is a row under its issue's number. Sorting plain numbers needs no comparator and no second copy.
    const keys = new BigUint64Array(this.size);
    const halves = new Uint32Array(keys.buffer);
    for (let row = 0; row < this.size; row++) {
      halves[2 * row] = row;
      halves[2 * row + 1] = this.#ids[Math.floor(row / PAGE)]![row % PAGE * IDS + ISSUE]!;
    }
    keys.sort();
    const issueAt = (at: number): number | undefined => halves[2 * at + 1];
    for (let end = this.size, start; end > 0; end = start) {
      start = end - 1;
      const issue = issueAt(start);
      while (issue !== 0 && issueAt(start - 1) === issue) start--;
      const entries: Entry[] = [];
      for (let at = start; at < end; at++) entries.push(this.get(halves[2 * at]!));
      if (entries.some((entry, at) => at > 0 && entry.time < entries[at - 1]!.time)) {
        entries.sort((a, b) => a.time - b.time);
      }
      if (entries.every(({ repo }) => repo === entries[0]!.repo)) yield entries;
      else yield* Map.groupBy(entries, ({ repo }) => repo).values();
    }
  }

  #id(name: string, column: number): number {
    if (name === "") return 0;
    // Neighbours mostly share their names, and comparing is cheaper than hashing.
    if (name === this.#names[this.#previous[column]!]) return this.#previous[column]!;
    let id = this.#idOfName.get(name);
    if (id === undefined) {
      // A copy, because a slice would keep alive all the text that it was cut from.
      const copy = structuredClone(name);
      id = this.#names.push(copy) - 1;
      this.#idOfName.set(copy, id);
    }
    this.#previous[column] = id;
    return id;
  }

  /** GitHub ignores the letter case of a repository's name. */
  #repoId(name: string): number {
    const typed = this.#id(name, REPO);
    if (!this.#idOfRepo.has(typed)) this.#idOfRepo.set(typed, this.#id(name.toLowerCase(), REPO));
    return this.#idOfRepo.get(typed)!;
  }
}
