/** Reads the variables that a shell file sets, without a shell: whatever would need one is reported instead. */
import { blocksOpened, closesBlock, isAndOr, type Statement, statementsOf } from "./statements.ts";

export interface Assignments {
  values: Map<string, string>;
  /** By the variable's name, or by `line N`. Never the text itself, which may hold a secret. */
  unread: Map<string, string>;
}

/** A part of a word: in single quotes, in double quotes, or bare. */
const PIECE = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|((?:\$\{[^{}]*\}|\\[^]|[^'"\\])+)/g;
/** What a shell would replace: `\x`, `${NAME}` with or without a default, `$NAME`, any other `$`, or a backtick. */
const SPECIAL = /\\([^])|\$\{(\w+)(?::?[-=]([^{}]*))?\}|\$([A-Za-z_]\w*)|\$[^\s"]|`/g;
/** `NAME=value` or `NAME+=value`. */
const ASSIGNMENT = /^([A-Za-z_]\w*)(\+?)=([^]*)$/;
/** The argument in `: "${NAME:=default}"`. */
const DEFAULTING = /^"?\$\{(\w+):?=([^]*)\}"?$/;
const MAX_VALUE = 10_000;

export function readAssignments(source: string): Assignments {
  const found: Assignments = { values: new Map(), unread: new Map() };
  const { statements, stoppedAt } = statementsOf(source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  let depth = 0;
  for (const statement of statements) {
    depth += blocksOpened(statement);
    if (depth > 0 || statement.words.some(isAndOr)) skipConditional(found, statement);
    else readStatement(found, statement);
    if (depth > 0 && closesBlock(statement)) depth--;
  }
  if (stoppedAt) {
    skip(found, `line ${stoppedAt}`, "an open quote or a here-document starts there, so the rest was not read");
  }
  return found;
}

function skipConditional(found: Assignments, statement: Statement): void {
  for (const { name } of assignmentsIn(operandsOf(statement))) skip(found, name, "it is set under a condition");
}

function readStatement(found: Assignments, statement: Statement): void {
  const operands = operandsOf(statement);
  const assignments = assignmentsIn(operands);
  if (assignments.length === 0 && !/^(set|export)$/.test(statement.words[0]!)) {
    const why = operands[1]?.startsWith("=") ? "a shell allows no space around =" : "it is a command";
    skip(found, `line ${statement.line}`, why);
  }
  for (const { name, appends, word } of assignments) {
    const before = appends ? found.values.get(name) : "";
    const value = valueOf(word, found);
    if (assignments.length < operands.length) skip(found, name, "more words follow it; put its value in quotes");
    else if (before === undefined || value === undefined) skip(found, name, "only a shell knows its value");
    else {
      found.values.set(name, before + value);
      found.unread.delete(name);
    }
  }
}

/** The words that may assign: those after `export`, or the assignment that `: "${NAME:=default}"` stands for. */
function operandsOf({ words }: Statement): string[] {
  const [command = "", ...rest] = words;
  const [, name, fallback] = DEFAULTING.exec(rest[0] ?? "") ?? [];
  if (command === ":" && name) return [`${name}="\${${name}:-${fallback}}"`];
  return command === "export" || command === "readonly" ? rest : words;
}

function assignmentsIn(words: readonly string[]): { name: string; appends: boolean; word: string }[] {
  return words.flatMap((text) => {
    const [, name, plus, word = ""] = ASSIGNMENT.exec(text) ?? [];
    return name ? [{ name, appends: plus === "+", word }] : [];
  });
}

function skip({ values, unread }: Assignments, name: string, why: string): void {
  values.delete(name);
  unread.set(name, why);
}

/** A word without its quotes. It may use what the file set earlier, and defaults as in `${NAME:-text}`. */
function valueOf(word: string, { values, unread }: Assignments): string | undefined {
  let isPlain = true;
  const expand = (text: string, isQuoted: boolean): string =>
    text.replace(SPECIAL, (whole, escaped?: string, braced?: string, fallback?: string, bare?: string) => {
      if (escaped === "\n") return "";
      if (escaped) return !isQuoted || '$`"\\'.includes(escaped) ? escaped : whole;
      const name = braced ?? bare ?? "";
      const literal = unread.has(name) || /[$`"'\\]/.test(fallback ?? "") ? undefined : fallback;
      const value = values.get(name) || (literal ?? values.get(name));
      isPlain &&= value !== undefined;
      return value ?? "";
    });
  const value = word.replace(PIECE, (_, single?: string, double?: string, bare?: string) => {
    if (bare && /^~|[()&|<>]/.test(bare.replace(SPECIAL, ""))) isPlain = false;
    // Typographic quotes are no quotes to a shell, and were surely meant as such.
    if (bare && /[“”‘’]/.test(bare)) isPlain = false;
    return single ?? expand(double ?? bare!, double !== undefined);
  });
  return isPlain && value.length <= MAX_VALUE ? value : undefined;
}
