import { isTable } from "../../config/value.ts";

// A strict subset of JSON: no spaces, escapes or arrays. A line that a pattern accepts, JSON.parse reads the same way.
const LETTERS = String.raw`[^"\\\0-\x1f]*`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const SCALAR = `(?:"${LETTERS}"|${NUMBER}|null|true|false)`;
const objectOf = (value: string): string => `\\{(?:"${LETTERS}":${value}(?:,"${LETTERS}":${value})*)?\\}`;
const NESTED = objectOf(`(?:${SCALAR}|${objectOf(SCALAR)})`);

const MAX_LAYOUTS = 12;
const MAX_LEARNED_LENGTH = 8_000;

/** Matches lines that have the same keys in the same order. Each capture fills one slot of the result. */
interface Layout {
  pattern: RegExp;
  captures: { slot: number; isNumber: boolean }[];
}

/**
 * Makes a reader of the text and numbers at `paths` (`ts`, `tokens.in`) in a line of JSON. It returns them in that
 * order, or undefined when the line is not an object.
 *
 * JSON.parse spends most of its time building fields that nobody reads. So now and then the layout of a parsed line is
 * turned into a pattern, which reads the lines like it several times faster.
 */
export function fieldReader(paths: readonly string[], learnEvery = 500): (line: string) => unknown[] | undefined {
  const steps = paths.map((path) => path.split("."));
  const layouts: Layout[] = [];
  let parsed = 0;

  return (line) => {
    for (let index = 0; index < layouts.length; index++) {
      const layout = layouts[index]!;
      const match = layout.pattern.exec(line);
      if (!match) continue;
      // The layouts in use drift to the front.
      if (index > 0) [layouts[index], layouts[index - 1]] = [layouts[index - 1]!, layout];
      const values = new Array(paths.length);
      for (let group = 0; group < layout.captures.length; group++) {
        const { slot, isNumber } = layout.captures[group]!;
        values[slot] = isNumber ? Number(match[group + 1]) : match[group + 1];
      }
      return values;
    }

    const object = parseObject(line);
    if (!object) return undefined;
    if (++parsed % learnEvery === 0 && line.length <= MAX_LEARNED_LENGTH) {
      layouts.unshift(layoutOf(object, paths));
      layouts.splice(MAX_LAYOUTS);
    }
    return steps.map((keys) => {
      const value = keys.reduce((at: unknown, key) => isTable(at) ? at[key] : undefined, object);
      return typeof value === "string" || typeof value === "number" ? value : undefined;
    });
  };
}

function parseObject(line: string): Record<string, unknown> | undefined {
  // A throw is slow, and most torn lines can be told without one.
  if (!line.endsWith("}")) return undefined;
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function layoutOf(example: Record<string, unknown>, paths: readonly string[]): Layout {
  const captures: Layout["captures"] = [];
  const fields = (object: Record<string, unknown>, prefix: string): string => {
    // Any other key is left out, so that lines which have it do not match.
    const plain = Object.entries(object).filter(([key]) => /^\w+$/.test(key));
    return `\\{${plain.map(([key, value]) => `"${key}":${field(value, prefix + key)}`).join(",")}\\}`;
  };
  const field = (value: unknown, path: string): string => {
    const slot = paths.indexOf(path);
    if (isTable(value)) {
      return paths.some((wanted) => wanted.startsWith(`${path}.`)) ? fields(value, `${path}.`) : NESTED;
    }
    if (typeof value !== "string" && typeof value !== "number") return "(?:null|true|false)";
    if (slot < 0) return typeof value === "number" ? NUMBER : `"${LETTERS}"`;
    captures.push({ slot, isNumber: typeof value === "number" });
    return typeof value === "number" ? `(${NUMBER})` : `"(${LETTERS})"`;
  };
  return { pattern: new RegExp(`^${fields(example, "")}$`), captures };
}
