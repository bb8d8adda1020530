import { FIXTURE, PROSE_FILE, TEST_FILE } from "./signs.ts";

/** The files of a change that hold what git left there, and no author meant. */
export interface Leftovers {
  /** Git repositories inside this one, of which a commit holds a hash and no file. */
  nested: string[];
  /** Files with conflict markers. */
  markers: string[];
  /** The same where markers may be meant: in a test, a fixture, or a new code block of a document. */
  quotedMarkers: string[];
}

const MARKER = /^\+(?:<{7}|>{7})(?:\s|$)/;
const FENCE = /^\+\s{0,9}(?:```|~~~)/;
const SUBMODULE_SETTING = /^\+\s*(path|url)\s*=\s*(.*\S)/;
/** An address on a server, or beside this repository's own. */
const REMOTE = /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:|\.\.\/)/;

/** Reads the lines of `git diff -U0`, each with the path of its file. */
export class LeftoverFinder {
  readonly #found = { nested: new Set<string>(), markers: new Set<string>(), quotedMarkers: new Set<string>() };
  /** The submodules that the change declares. */
  readonly #declared: Record<string, string>[] = [];
  #isInFence = false;

  line(path: string, text: string): void {
    if (text === "new file mode 160000") this.#found.nested.add(path);
    if (text.startsWith("@@")) this.#isInFence = false;
    if (FENCE.test(text) && PROSE_FILE.test(path)) this.#isInFence = !this.#isInFence;
    if (MARKER.test(text)) {
      const mayBeMeant = this.#isInFence || TEST_FILE.test(path) || FIXTURE.test(path);
      this.#found[mayBeMeant ? "quotedMarkers" : "markers"].add(path);
    }
    if (path !== ".gitmodules") return;
    const [, key, value] = SUBMODULE_SETTING.exec(text) ?? [];
    if (text.startsWith("+[") || text.startsWith("@@")) this.#declared.push({});
    else if (key) this.#declared.at(-1)![key] = value!;
  }

  result(): Leftovers {
    const { nested, markers, quotedMarkers } = this.#found;
    // One whose address is unchanged has only been moved.
    const submodules = this.#declared.filter(({ url }) => url === undefined || REMOTE.test(url)).map(({ path }) =>
      path
    );
    return {
      nested: [...nested].filter((path) => !submodules.includes(path)),
      markers: [...markers],
      quotedMarkers: [...quotedMarkers],
    };
  }
}
