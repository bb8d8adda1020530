import ignore, { type Ignore } from "ignore";

const FILE = ".gitattributes";
const MAX_RULES = 500;
/** Git ignores a line of this length. */
const LONG_LINE = 2_048;
const MARKS = ["linguist-generated", "linguist-vendored"];
const SETTING = /^([-!]?)([^=]*)(?:=(.*))?$/s;

/** What a repository's `.gitattributes` files mark as generated or vendored. */
export class Attributes {
  /** For each folder, the rules of each mark as ignore patterns: one that unsets the mark is negated. */
  #rulesByFolder = new Map<string, Ignore[]>();

  add(path: string, text: string): void {
    const lines = text.split(/\r\n?|\n/).filter((line) =>
      line.length < LONG_LINE && /^\s*[^\s#!].*linguist-/.test(line)
    );
    const rules = MARKS.map((mark) => {
      const patterns = lines.slice(0, MAX_RULES).flatMap((line) => patternsOf(line, mark));
      // Unlike in .gitignore, a rule that matches a folder does not reach the files in it.
      return ignore({ ignorecase: false, allowRelativePaths: true }).add([...patterns, "!*/"]);
    });
    this.#rulesByFolder.set(path.slice(0, -FILE.length), rules);
  }

  /** As in git, each mark is decided alone: by the last rule that matches, in the nearest file that has one. */
  marks(path: string): boolean {
    const isMarked = MARKS.map(() => false);
    for (const { index } of path.matchAll(/(?<=^|\/)/g)) {
      this.#rulesByFolder.get(path.slice(0, index))?.forEach((rules, mark) => {
        const { ignored, unignored } = rules.test(path.slice(index));
        if (ignored || unignored) isMarked[mark] = ignored;
      });
    }
    return isMarked.includes(true);
  }
}

export function isAttributesPath(path: string): boolean {
  return path === FILE || path.endsWith(`/${FILE}`);
}

/** Whether an archive, which is sorted by name, may list a `.gitattributes` that speaks of this file after it. */
export function precedesAttributes(path: string): boolean {
  return path.split("/").some((name) => name < FILE);
}

function patternsOf(line: string, mark: string): string[] {
  const [glob = "", ...settings] = line.trim().split(/\s+/);
  return settings.flatMap((setting) => {
    const [, unset, name, value] = SETTING.exec(setting) ?? [];
    return name === mark ? [unset || value === "false" ? `!${glob}` : glob] : [];
  });
}
